package dev.interlock.shm;

import java.lang.ref.Reference;
import org.agrona.UnsafeApi;

/**
 * Off-heap records of one size. A subclass lays out one kind of record, and hides the offsets.
 *
 * <p>A record is named by its offset in 8-byte words, so that reaching a field is one instruction. Names come only from
 * the slab, never from a user or a peer, so they are checked by assertions alone. The record at 0 is {@link #NONE} and
 * is never handed out, so a zeroed record has no links.
 *
 * <p>One thread allocates and frees at a time. A full slab doubles, which may move it: if other threads read it, its
 * owner must stay within the room that it reserved.
 */
public class Slab implements AutoCloseable {
    /** No record. */
    public static final int NONE = 0;

    private static final long HUGE_PAGE_BYTES = 2 << 20;

    private final int recordWords;
    private final int freeLink;
    private final Region region;
    private long address;
    private int capacityWords;
    private int end;
    private int firstFree = NONE;
    private int size;

    /** Reserves room for {@code records} of {@code recordBytes}, a multiple of 8. */
    protected Slab(int recordBytes, int records) {
        recordWords = recordBytes / Long.BYTES;
        freeLink = recordBytes - Integer.BYTES;
        end = recordWords;
        region = Region.allocate((long) Math.multiplyExact(records + 1, recordWords) * Long.BYTES);
        adopt();
    }

    /** A zeroed record. */
    public final int allocate() {
        int record = firstFree;
        if (record == NONE) {
            record = extend();
        } else {
            firstFree = getInt(record, freeLink);
            putInt(record, freeLink, 0);
        }
        size++;
        return record;
    }

    /** Zeroes a record, but for its last 4 bytes, which link the free ones. */
    public final void free(int record) {
        long start = at(record, 0);
        // A counted loop would be unrolled, with more set-up than a record has words.
        for (long word = start + freeLink - Integer.BYTES; word >= start; word -= Long.BYTES) {
            UnsafeApi.putLong(word, 0);
        }
        putInt(record, freeLink, firstFree);
        firstFree = record;
        size--;
    }

    /** The number of records in use. */
    public final int size() {
        return size;
    }

    /** The next record in memory that has ever been handed out, free or not. After the last comes the first. */
    public final int following(int record) {
        return record + recordWords < end ? record + recordWords : recordWords;
    }

    @Override
    public void close() {
        region.close();
    }

    protected final int getByte(int record, int field) {
        return Byte.toUnsignedInt(UnsafeApi.getByte(at(record, field)));
    }

    protected final void putByte(int record, int field, int value) {
        UnsafeApi.putByte(at(record, field), (byte) value);
    }

    protected final int getInt(int record, int field) {
        return UnsafeApi.getInt(at(record, field));
    }

    protected final void putInt(int record, int field, int value) {
        UnsafeApi.putInt(at(record, field), value);
    }

    protected final long getLong(int record, int field) {
        return UnsafeApi.getLong(at(record, field));
    }

    protected final void putLong(int record, int field, long value) {
        UnsafeApi.putLong(at(record, field), value);
    }

    protected final long getLongVolatile(int record, int field) {
        return UnsafeApi.getLongVolatile(null, at(record, field));
    }

    protected final boolean compareAndSetLong(int record, int field, long expected, long value) {
        try {
            return UnsafeApi.compareAndSetLong(null, at(record, field), expected, value);
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    protected final long getAndAddLong(int record, int field, long delta) {
        try {
            return UnsafeApi.getAndAddLong(null, at(record, field), delta);
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    protected final long getAndSetLong(int record, int field, long value) {
        return UnsafeApi.getAndSetLong(null, at(record, field), value);
    }

    /** The address of a field, until the slab next grows. */
    protected final long at(int record, int field) {
        assert isRecord(record);
        return address + (long) record * Long.BYTES + field;
    }

    private boolean isRecord(int record) {
        return record >= 0 && record < capacityWords && record % recordWords == 0;
    }

    private int extend() {
        if (end == capacityWords) {
            region.grow((long) Math.multiplyExact(capacityWords, 2) * Long.BYTES);
            adopt();
        }
        end += recordWords;
        return end - recordWords;
    }

    private void adopt() {
        address = region.address();
        capacityWords = (int) (region.size() / Long.BYTES);
        if (region.size() >= HUGE_PAGE_BYTES) {
            region.preferHugePages();
        }
    }
}
