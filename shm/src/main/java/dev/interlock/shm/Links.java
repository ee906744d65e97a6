package dev.interlock.shm;

import static dev.interlock.shm.Slab.NONE;

/**
 * Doubly linked lists through 8 bytes of a slab's records. A list is named by its first record, which its owner keeps:
 * each change takes that and returns the new one. The first record's link back leads to the last.
 */
public final class Links {
    private final Slab slab;
    private final int nextField;
    private final int previousField;

    /** Links records through the 8 bytes at {@code field}. */
    public Links(Slab slab, int field) {
        this.slab = slab;
        nextField = field;
        previousField = field + Integer.BYTES;
    }

    /** The record after this one, or {@link Slab#NONE}. */
    public int next(int record) {
        return slab.getInt(record, nextField);
    }

    /** The record before this one, or {@link Slab#NONE}. */
    public int previous(int first, int record) {
        return record == first ? NONE : slab.getInt(record, previousField);
    }

    /** The last record, or {@link Slab#NONE}. */
    public int last(int first) {
        return first == NONE ? NONE : slab.getInt(first, previousField);
    }

    /** Whether a record is in any list of these links. */
    public boolean isLinked(int record) {
        return slab.getInt(record, previousField) != NONE;
    }

    /** Adds a record at the end. */
    public int append(int first, int record) {
        return insertBefore(first, NONE, record);
    }

    /** Adds a record just ahead of {@code follower}, or at the end if that is {@link Slab#NONE}. */
    public int insertBefore(int first, int follower, int record) {
        slab.putInt(record, nextField, follower);
        if (first == NONE) {
            slab.putInt(record, previousField, record);
            return record;
        }
        int linksBack = follower == NONE ? first : follower;
        int previous = slab.getInt(linksBack, previousField);
        slab.putInt(record, previousField, previous);
        slab.putInt(linksBack, previousField, record);
        if (follower == first) {
            return record;
        }
        slab.putInt(previous, nextField, record);
        return first;
    }

    /** Takes a record out. */
    public int remove(int first, int record) {
        int next = next(record);
        int previous = slab.getInt(record, previousField);
        slab.putInt(next == NONE ? first : next, previousField, previous);
        slab.putLong(record, nextField, 0);
        if (record == first) {
            return next;
        }
        slab.putInt(previous, nextField, next);
        return first;
    }
}
