package dev.interlock.engine.session;

import dev.interlock.engine.locks.Modes;
import dev.interlock.shm.KeyedSlab;

/**
 * One session's own record of each resource that it holds, awaits or has a lease on. No other thread reads it.
 *
 * <pre>
 *  20 lease | 24 the lease's terms | 32 held modes | 33 lane | 40 the newest claim of each mode and scope, 16 ints
 * </pre>
 */
final class Holds extends KeyedSlab {
    private static final int LEASE = FIELDS;
    private static final int TERMS = 24;
    private static final int HELD = 32;
    private static final int LANE = 33;
    private static final int CLAIMS = 40;

    Holds() {
        super(CLAIMS + 2 * Modes.COUNT * Integer.BYTES, 32);
    }

    int lease(int hold) {
        return getInt(hold, LEASE);
    }

    long terms(int hold) {
        return getLong(hold, TERMS);
    }

    void lease(int hold, int lease, long terms) {
        putInt(hold, LEASE, lease);
        putLong(hold, TERMS, terms);
    }

    int held(int hold) {
        return getByte(hold, HELD);
    }

    void held(int hold, int modes) {
        putByte(hold, HELD, modes);
    }

    int lane(int hold) {
        return getByte(hold, LANE);
    }

    void lane(int hold, int lane) {
        putByte(hold, LANE, lane);
    }

    int newestClaim(int hold, int mode, int level) {
        return getInt(hold, claimField(mode, level));
    }

    void newestClaim(int hold, int mode, int level, int claim) {
        putInt(hold, claimField(mode, level), claim);
    }

    private static int claimField(int mode, int level) {
        return CLAIMS + (2 * (mode - 1) + Math.min(level, Claims.TRANSACTION)) * Integer.BYTES;
    }
}
