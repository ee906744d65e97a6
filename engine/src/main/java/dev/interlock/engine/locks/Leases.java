package dev.interlock.engine.locks;

import static dev.interlock.shm.Slab.NONE;

import dev.interlock.engine.core.Request;

/** Gives this node's sessions leases on the locks that it may grant, revokes them, and keeps their number bounded. */
final class Leases implements AutoCloseable {
    private final LockTable table;
    private final GrdEntries entries;
    private final Owners owners;
    private final LeaseWords words;
    private final LeaseBudget budget;
    private int oldest = NONE;

    Leases(LockTable table, int limit) {
        this.table = table;
        budget = new LeaseBudget(limit);
        entries = table.entries;
        owners = table.owners;
        words = new LeaseWords(limit);
    }

    LeaseWords words() {
        return words;
    }

    /** Whether a grant to this owner could be cached at all: only where nobody waits. */
    boolean isCacheable(int entry, int owner) {
        return budget.get() > 0
                && entries.firstWaiter(entry) == NONE
                && entries.firstPending(entry) == NONE
                && !owners.has(owner, LockFlags.ONE_OFF);
    }

    /** The modes that several may grant at once, covering these and all that are held or cached; else 0. */
    int shareableModes(int entry, int modes) {
        return Modes.shareable(modes | entries.heldModes(entry) | entries.cachedModes(entry));
    }

    /** The modes that a new holder may have a lease for, if any. It makes room for that, which may send. */
    int prepare(int entry, int owner) {
        int permitted = isCacheable(entry, owner) ? leasableModes(entry, owner) : 0;
        if (permitted != 0) {
            budget.onLeased(entries.high(entry), entries.low(entry));
            makeRoom();
        }
        return permitted;
    }

    /** Completes a claimed request whose mode the owner now holds, with a lease for what {@link #prepare} gave. */
    void grant(int entry, int owner, int permitted, Request request) {
        if (permitted == 0) {
            request.grant(NONE, 0);
            return;
        }
        int lease = words.allocate();
        long terms = words.issue(lease, permitted, owners.held(owner));
        oldest = owners.line.append(oldest, owner);
        owners.lease(owner, lease);
        table.setHeld(entry, owner, 0);
        entries.cachedModes(entry, permitted);
        request.grant(lease, terms);
    }

    /** Ends an owner's lease, if it has one. What the session holds is then in the table. */
    void revoke(int entry, int owner) {
        int lease = owners.lease(owner);
        if (lease != NONE) {
            owners.lease(owner, NONE);
            oldest = owners.line.remove(oldest, owner);
            table.setHeld(entry, owner, words.revoke(lease));
        }
    }

    void revokeAll(int entry) {
        int next;
        for (int owner = entries.firstOwner(entry); owner != NONE; owner = next) {
            next = owners.siblings.next(owner);
            revoke(entry, owner);
            table.freeIfIdle(entry, owner);
        }
    }

    /** Sees to it that one more lease fits. */
    void makeRoom() {
        while (oldest != NONE && words.size() >= budget.get()) {
            evict();
        }
    }

    /** Revokes the oldest lease, so that hits have no order to keep. It returns false if there is none. */
    boolean evict() {
        int owner = oldest;
        if (owner == NONE) {
            return false;
        }
        int entry = owners.entry(owner);
        budget.onEvicted(entries.high(entry), entries.low(entry));
        revoke(entry, owner);
        table.freeIfIdle(entry, owner);
        table.freeIfUnused(entry);
        return true;
    }

    @Override
    public void close() {
        words.close();
    }

    private int leasableModes(int entry, int owner) {
        int authority = entries.authority(entry);
        if (authority != Modes.ALL) {
            return authority;
        }
        boolean alone = entries.firstOwner(entry) == owner
                && owners.siblings.next(owner) == NONE
                && entries.delegates(entry) == 0;
        int shareable = shareableModes(entry, 0);
        return shareable == 0 && alone ? Modes.ALL : shareable;
    }
}
