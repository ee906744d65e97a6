package dev.interlock.stress;

import dev.interlock.api.LockMode;
import dev.interlock.engine.locks.LeaseWords;
import dev.interlock.engine.locks.Modes;

/**
 * A lease for Exclusive mode, in a slab that all trials share. During a race only the lane's actor allocates and frees;
 * between races, jcstress makes and ends trials on several threads.
 */
final class Lease {
    private static final int EXCLUSIVE = Modes.bit(LockMode.EXCLUSIVE.number());
    private static final LeaseWords WORDS = new LeaseWords(1 << 20);

    private final int record;
    private final long terms;

    private Lease(int heldModes) {
        record = WORDS.allocate();
        terms = WORDS.issue(record, EXCLUSIVE, heldModes);
    }

    static synchronized Lease beforeRace(boolean held) {
        return new Lease(held ? EXCLUSIVE : 0);
    }

    static synchronized boolean revokeAfterRace(Lease lease) {
        return lease.revoke();
    }

    boolean take() {
        return WORDS.change(record, terms, 0, EXCLUSIVE);
    }

    boolean release() {
        return WORDS.change(record, terms, EXCLUSIVE, 0);
    }

    /** Returns whether the lane found the lock held. */
    boolean revoke() {
        return WORDS.revoke(record) != 0;
    }

    /** A lease with the same modes, in the record that this one has just left. */
    Lease reissue() {
        Lease next = new Lease(0);
        if (next.record != record) {
            throw new IllegalStateException("the record wasn't reused, so the test shows nothing");
        }
        return next;
    }
}
