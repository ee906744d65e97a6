package dev.interlock.shm;

/**
 * A slab whose records are found by a 16-byte key.
 *
 * <p>The index is linear hashing: it grows by one bucket at a time, so no insert pauses to rehash, and the memory that
 * it touches follows the number of records. Other threads may {@link #find} while one thread writes, if the slab stays
 * within its reserved room. They may then miss a record that is there, or get one that is just being reused, so they
 * must confirm a hit by other means.
 *
 * <pre>
 *  0 key, high half | 8 key, low half | 16 next in bucket | 20 the subclass's fields ...
 * </pre>
 */
public class KeyedSlab extends Slab {
    /** The offset of the first byte that is the subclass's. */
    protected static final int FIELDS = 20;

    private static final int HIGH = 0;
    private static final int LOW = 8;
    private static final int NEXT = 16;
    private static final int BUCKETS_PER_RECORD = 2;

    private final Buckets buckets;
    private int bucketCount = 1;

    /** Reserves room for {@code records} of {@code recordBytes}, a multiple of 8. */
    protected KeyedSlab(int recordBytes, int records) {
        super(recordBytes, records);
        buckets = new Buckets(records);
        buckets.allocate();
    }

    /** The record with this key, or {@link #NONE}. */
    public final int find(long high, long low) {
        int record = buckets.first(bucketOf(high, low));
        // Records are only ever linked in at the head, so even a reader that races with that comes to an end.
        while (record != NONE && !hasKey(record, high, low)) {
            record = getInt(record, NEXT);
        }
        return record;
    }

    /** Adds a zeroed record for a key that has none. */
    public final int insert(long high, long low) {
        // Both allocations come first, so that one that fails leaves no key behind.
        if ((size() + 1) * BUCKETS_PER_RECORD > bucketCount) {
            buckets.allocate();
            splitBucket();
            splitBucket();
        }
        int record = allocate();
        putLong(record, HIGH, high);
        putLong(record, LOW, low);
        link(record);
        return record;
    }

    /** The record with this key, which is added if there is none. */
    public final int findOrInsert(long high, long low) {
        int record = find(high, low);
        return record != NONE ? record : insert(high, low);
    }

    /** Takes a record out of the index, and frees it. */
    public final void remove(int record) {
        int bucket = bucketOf(high(record), low(record));
        int previous = buckets.first(bucket);
        if (previous == record) {
            buckets.first(bucket, getInt(record, NEXT));
        } else {
            while (getInt(previous, NEXT) != record) {
                previous = getInt(previous, NEXT);
                if (previous == NONE) {
                    throw new IllegalArgumentException("record " + record + " is not in the index");
                }
            }
            putInt(previous, NEXT, getInt(record, NEXT));
        }
        free(record);
    }

    /** Whether a record has this key. A free record has a key of zeros. */
    public final boolean hasKey(int record, long high, long low) {
        return high(record) == high && low(record) == low;
    }

    /** The first half of a record's key. */
    public final long high(int record) {
        return getLong(record, HIGH);
    }

    /** The second half of a record's key. */
    public final long low(int record) {
        return getLong(record, LOW);
    }

    @Override
    public void close() {
        super.close();
        buckets.close();
    }

    private int bucketOf(long high, long low) {
        int count = bucketCount;
        int mask = -1 >>> Integer.numberOfLeadingZeros(count);
        int bucket = Hash.forIndex(high, low) & mask;
        // With no branch, which would be mispredicted half of the time: drop the top bit if the bucket isn't there yet.
        return bucket & (mask >>> ((count - 1 - bucket) >>> 31));
    }

    private void link(int record) {
        int bucket = bucketOf(high(record), low(record));
        putInt(record, NEXT, buckets.first(bucket));
        buckets.first(bucket, record);
    }

    private void splitBucket() {
        int bucket = bucketCount - Integer.highestOneBit(bucketCount);
        int record = buckets.first(bucket);
        buckets.first(bucket, NONE);
        bucketCount++;
        while (record != NONE) {
            int next = getInt(record, NEXT);
            link(record);
            record = next;
        }
    }

    /** The heads of the chains, two to a record. */
    private static final class Buckets extends Slab {
        Buckets(int records) {
            super(BUCKETS_PER_RECORD * Integer.BYTES, records + 1);
        }

        int first(int bucket) {
            return getInt(bucket >>> 1, (bucket & 1) * Integer.BYTES);
        }

        void first(int bucket, int record) {
            putInt(bucket >>> 1, (bucket & 1) * Integer.BYTES, record);
        }
    }
}
