package dev.interlock.engine.locks;

import dev.interlock.shm.Slab;

/**
 * The words through which sessions take and release cached locks without entering the lane.
 *
 * <p>A lease lets one session hold any of some modes on one resource. Its word is {@code | serial: 48 | permitted
 * modes: 8 | held modes: 8 |}. The session knows the whole word, so one compare-and-set both checks that the lease
 * stands and changes the holds. The lane revokes by swapping in zero, and so learns the holds as of that instant.
 *
 * <pre>
 *  0 word | 8 padding, so that sessions share no cache line
 * </pre>
 */
public final class LeaseWords extends Slab {
    private static final int WORD = 0;

    private long serial;

    /** The lane must never have more than {@code leases} at once, since the slab may not move. */
    public LeaseWords(int leases) {
        super(64, leases);
    }

    /** Whether a lease with these terms covers a mode. Terms of 0 are no lease. */
    public static boolean permits(long terms, int mode) {
        return Modes.contains((int) (terms >>> Modes.COUNT), mode);
    }

    /** For the session: changes what it holds, unless the lease has been revoked. */
    public boolean change(int lease, long terms, int heldModes, int newModes) {
        return compareAndSetLong(lease, WORD, terms | heldModes, terms | newModes);
    }

    /** For the session: whether a lease on which it holds nothing has been revoked. */
    public boolean isRevoked(int lease, long terms) {
        return getLongVolatile(lease, WORD) != terms;
    }

    /** For the lane: starts a lease in a record that it has allocated, and returns the terms. */
    public long issue(int lease, int permittedModes, int heldModes) {
        long terms = ((++serial << Modes.COUNT) | permittedModes) << Modes.COUNT;
        putLong(lease, WORD, terms | heldModes);
        return terms;
    }

    /** For the lane: ends and frees a lease, and returns the modes that the session holds. */
    public int revoke(int lease) {
        int held = ((int) getAndSetLong(lease, WORD, 0)) & Modes.ALL;
        free(lease);
        return held;
    }
}
