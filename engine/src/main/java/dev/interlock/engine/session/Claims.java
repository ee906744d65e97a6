package dev.interlock.engine.session;

import dev.interlock.shm.Links;
import dev.interlock.shm.Slab;

/**
 * How often one session has taken each mode of each resource at each level: the session's, the transaction's, or a
 * savepoint's above that. The transaction's claims are listed by level, so a savepoint's are those at the end.
 *
 * <pre>
 *  0 count | 8 hold | 12 level | 16 mode | 20 the same mode's claim at a lower level | 24 links of its scope
 * </pre>
 */
final class Claims extends Slab {
    static final int SESSION = 0;
    static final int TRANSACTION = 1;

    private static final int COUNT = 0;
    private static final int HOLD = 8;
    private static final int LEVEL = 12;
    private static final int MODE = 16;
    private static final int OUTER = 20;

    private final Links links = new Links(this, 24);
    private final Holds holds;
    private int firstOfSession = NONE;
    private int firstOfTransaction = NONE;

    Claims(Holds holds) {
        super(32, 100);
        this.holds = holds;
    }

    /** The claim at exactly this level, or {@link #NONE}. */
    int find(int hold, int mode, int level) {
        int claim = holds.newestClaim(hold, mode, level);
        return claim != NONE && level(claim) == level ? claim : NONE;
    }

    /** Whether any level claims a mode. */
    boolean exists(int hold, int mode) {
        return holds.newestClaim(hold, mode, SESSION) != NONE || holds.newestClaim(hold, mode, TRANSACTION) != NONE;
    }

    /** The last claim of the same scope at this level or above, or {@link #NONE}. */
    int last(int level) {
        int claim = links.last(first(level));
        return claim != NONE && level(claim) >= level ? claim : NONE;
    }

    void countUp(int hold, int mode, int level) {
        int claim = find(hold, mode, level);
        if (claim == NONE) {
            claim = allocate();
            putInt(claim, HOLD, hold);
            putInt(claim, LEVEL, level);
            putInt(claim, MODE, mode);
            putInt(claim, OUTER, holds.newestClaim(hold, mode, level));
            holds.newestClaim(hold, mode, level, claim);
            first(level, links.append(first(level), claim));
        }
        addCount(claim, 1);
    }

    /** Returns whether that was the last count. */
    boolean countDown(int claim) {
        return addCount(claim, -1) == 0;
    }

    /** Removes a claim that is the newest of its mode and scope. */
    void remove(int claim) {
        int level = level(claim);
        holds.newestClaim(hold(claim), mode(claim), level, getInt(claim, OUTER));
        first(level, links.remove(first(level), claim));
        free(claim);
    }

    /** Passes the newest savepoint's claims to the level below. */
    void lower(int level) {
        int previous;
        for (int claim = last(level); claim != NONE && level(claim) == level; claim = previous) {
            previous = links.previous(firstOfTransaction, claim);
            int outer = getInt(claim, OUTER);
            if (outer != NONE && level(outer) == level - 1) {
                addCount(outer, getLong(claim, COUNT));
                remove(claim);
            } else {
                putInt(claim, LEVEL, level - 1);
            }
        }
    }

    int hold(int claim) {
        return getInt(claim, HOLD);
    }

    int mode(int claim) {
        return getInt(claim, MODE);
    }

    private int level(int claim) {
        return getInt(claim, LEVEL);
    }

    private long addCount(int claim, long delta) {
        long count = getLong(claim, COUNT) + delta;
        putLong(claim, COUNT, count);
        return count;
    }

    private int first(int level) {
        return level == SESSION ? firstOfSession : firstOfTransaction;
    }

    private void first(int level, int claim) {
        if (level == SESSION) {
            firstOfSession = claim;
        } else {
            firstOfTransaction = claim;
        }
    }
}
