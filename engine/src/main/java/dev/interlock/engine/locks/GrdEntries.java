package dev.interlock.engine.locks;

import dev.interlock.shm.KeyedSlab;
import dev.interlock.shm.Links;

/**
 * The GrdEntry of each resource that this node masters, has been delegated, or has sessions on.
 *
 * <pre>
 *  20 master | 21 authority | 22 cached modes | 23 recalling
 *  24 first owner | 28 first waiter | 32 first pending | 36 held modes | 37 awaited modes
 *  40 delegates | 48 links of the entries that have waiters
 *  64 holders of each mode, 8 ints | 96 waiters for each mode, 8 ints
 * </pre>
 */
final class GrdEntries extends KeyedSlab {
    private static final int MASTER = FIELDS;
    private static final int AUTHORITY = 21;
    private static final int CACHED = 22;
    private static final int RECALLING = 23;
    private static final int FIRST_OWNER = 24;
    private static final int FIRST_WAITER = 28;
    private static final int FIRST_PENDING = 32;
    private static final int HELD = 36;
    private static final int AWAITED = 37;
    private static final int DELEGATES = 40;
    private static final int CONTENDED = 48;
    private static final int HOLDERS = 64;
    private static final int WAITERS = 96;

    final Links contended = new Links(this, CONTENDED);

    GrdEntries(int entries) {
        super(128, entries);
    }

    int master(int entry) {
        return getByte(entry, MASTER);
    }

    void master(int entry, int node) {
        putByte(entry, MASTER, node);
    }

    /** The modes that this node may grant: all at the master, some or all at a delegate, and otherwise none. */
    int authority(int entry) {
        return getByte(entry, AUTHORITY);
    }

    void authority(int entry, int modes) {
        putByte(entry, AUTHORITY, modes);
    }

    /** The modes that delegates or leaseholders may be holding, unknown to this entry. */
    int cachedModes(int entry) {
        return getByte(entry, CACHED);
    }

    void cachedModes(int entry, int modes) {
        putByte(entry, CACHED, modes);
    }

    boolean isRecalling(int entry) {
        return getByte(entry, RECALLING) != 0;
    }

    void recalling(int entry, boolean recalling) {
        putByte(entry, RECALLING, recalling ? 1 : 0);
    }

    int firstOwner(int entry) {
        return getInt(entry, FIRST_OWNER);
    }

    void firstOwner(int entry, int owner) {
        putInt(entry, FIRST_OWNER, owner);
    }

    int firstWaiter(int entry) {
        return getInt(entry, FIRST_WAITER);
    }

    void firstWaiter(int entry, int owner) {
        putInt(entry, FIRST_WAITER, owner);
    }

    /** The first of the requests that await another node's answer, and so have no place in the queue yet. */
    int firstPending(int entry) {
        return getInt(entry, FIRST_PENDING);
    }

    void firstPending(int entry, int owner) {
        putInt(entry, FIRST_PENDING, owner);
    }

    long delegates(int entry) {
        return getLong(entry, DELEGATES);
    }

    void delegates(int entry, long nodes) {
        putLong(entry, DELEGATES, nodes);
    }

    boolean isDelegate(int entry, int node) {
        return (delegates(entry) & (1L << node)) != 0;
    }

    int heldModes(int entry) {
        return getByte(entry, HELD);
    }

    int awaitedModes(int entry) {
        return getByte(entry, AWAITED);
    }

    int holders(int entry, int mode) {
        return getInt(entry, countField(HOLDERS, mode));
    }

    int waiters(int entry, int mode) {
        return getInt(entry, countField(WAITERS, mode));
    }

    void addHolders(int entry, int mode, int delta) {
        count(entry, HOLDERS, HELD, mode, delta);
    }

    void addWaiters(int entry, int mode, int delta) {
        count(entry, WAITERS, AWAITED, mode, delta);
    }

    private void count(int entry, int counts, int mask, int mode, int delta) {
        int field = countField(counts, mode);
        int count = getInt(entry, field) + delta;
        putInt(entry, field, count);
        int others = getByte(entry, mask) & ~Modes.bit(mode);
        putByte(entry, mask, count == 0 ? others : others | Modes.bit(mode));
    }

    private static int countField(int counts, int mode) {
        return counts + ((mode - 1) & (Modes.COUNT - 1)) * Integer.BYTES;
    }
}
