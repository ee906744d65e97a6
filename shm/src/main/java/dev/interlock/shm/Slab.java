package dev.interlock.shm;

import java.lang.ref.Reference;
import java.util.Objects;
import org.agrona.UnsafeApi;

/**
 * Off-heap records of one size, named by number. A subclass lays out one kind of record, and hides the offsets.
 *
 * <p>Record 0 is {@link #NONE} and is never handed out, so a zeroed record has no links. One thread allocates and frees
 * at a time. A full slab doubles, which may move it: if other threads read it, its owner must stay within the room that
 * it reserved.
 *
 * <p>Fields are read by raw address after one check of the record's number. A segment's own accessors check its bounds,
 * alignment and lifetime at each field, and are slow until they are fully compiled.
 */
public class Slab implements AutoCloseable {
    /** No record. */
    public static final int NONE = 0;

    private static final long HUGE_PAGE_BYTES = 2 << 20;

    private final int recordBytes;
    private final Region region;
    private long address;
    private int capacity;
    private int end = 1;
    private int firstFree = NONE;
    private int size;

    /** Reserves room for {@code records} of {@code recordBytes}, a multiple of 8. */
    protected Slab(int recordBytes, int records) {
        this.recordBytes = recordBytes;
        capacity = records + 1;
        region = Region.allocate((long) capacity * recordBytes);
        adopt();
    }

    /** A zeroed record. */
    public final int allocate() {
        int record = firstFree;
        if (record != NONE) {
            firstFree = getInt(record, recordBytes - Integer.BYTES);
            putInt(record, recordBytes - Integer.BYTES, 0);
        } else {
            if (end == capacity) {
                capacity = Math.multiplyExact(capacity, 2);
                region.grow((long) capacity * recordBytes);
                adopt();
            }
            record = end++;
        }
        size++;
        return record;
    }

    /** Zeroes a record, but for its last 4 bytes, which link the free ones. */
    public final void free(int record) {
        long start = at(record, 0);
        for (int field = 0; field < recordBytes; field += Long.BYTES) {
            UnsafeApi.putLong(start + field, 0);
        }
        putInt(record, recordBytes - Integer.BYTES, firstFree);
        firstFree = record;
        size--;
    }

    /** The number of records in use. */
    public final int size() {
        return size;
    }

    /** One more than the highest record ever handed out. */
    public final int end() {
        return end;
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
        return address + (long) Objects.checkIndex(record, capacity) * recordBytes + field;
    }

    private void adopt() {
        address = region.address();
        if (region.size() >= HUGE_PAGE_BYTES) {
            region.preferHugePages();
        }
    }
}
