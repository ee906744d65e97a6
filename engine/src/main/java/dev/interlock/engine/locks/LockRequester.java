package dev.interlock.engine.locks;

import static dev.interlock.engine.spi.BrokenChannelException.require;
import static dev.interlock.shm.Slab.NONE;

import dev.interlock.api.Counter;
import dev.interlock.api.LimitExceededException;
import dev.interlock.engine.codec.Kind;
import dev.interlock.engine.codec.MessageDecoder;
import dev.interlock.engine.core.Counters;
import dev.interlock.engine.core.NodeContext;
import dev.interlock.engine.messaging.LaneContext;
import dev.interlock.engine.messaging.Outbox;

/**
 * Acts for this node's sessions: it passes their requests to the arbiter here or to the master, and takes the master's
 * answers, delegations and recalls. It has a record of every hold and request, so it can become a delegate at any time.
 */
final class LockRequester {
    private final NodeContext node;
    private final LockTable table;
    private final GrdEntries entries;
    private final Owners owners;
    private final WaitQueues queues;
    private final Leases leases;
    private final Arbiter arbiter;
    private final Outbox out;
    private final Counters counters;
    private final int quota;

    LockRequester(LaneContext lane, LockTable table, WaitQueues queues, Leases leases, Arbiter arbiter) {
        this.table = table;
        this.queues = queues;
        this.leases = leases;
        this.arbiter = arbiter;
        node = lane.node();
        entries = table.entries;
        owners = table.owners;
        out = lane.out();
        counters = lane.counters();
        quota = node.settings().maxLocks();
    }

    void onLock(MessageDecoder lock) {
        if (!fitsQuota(lock)) {
            turnAway(
                    lock,
                    "this node's sessions hold or await " + quota + " locks, which is the limit: raise locks.max");
            return;
        }
        int entry = table.entryFor(lock);
        boolean decidedHere = Modes.contains(entries.authority(entry), lock.mode());
        if (!decidedHere && out.isCongested(entries.master(entry))) {
            turnAway(lock, "node " + node.settings().nodeIds().get(entries.master(entry)) + " has stopped reading");
            table.freeIfUnused(entry);
            return;
        }
        if (!decidedHere && entries.authority(entry) != 0) {
            handBack(entry);
        }
        int owner = table.ownerFor(entry, lock.session());
        leases.revoke(entry, owner);
        owners.ask(owner, lock);
        if (decidedHere) {
            arbiter.admit(entry, owner);
        } else {
            table.addPending(entry, owner);
            forward(entry, owner);
            // The answer may bring a lease. Evicting now hides the cost in the wait, and shares the request's batch.
            leases.makeRoom();
        }
    }

    void onUnlock(MessageDecoder unlock) {
        int owner = table.findOwner(unlock);
        if (owner != NONE) {
            release(owner, unlock.modes());
        }
    }

    /** Withdraws an owner's request, and keeps only {@code keptModes} of its holds. */
    void release(int owner, int keptModes) {
        int entry = owners.entry(owner);
        leases.revoke(entry, owner);
        if (entries.authority(entry) == 0) {
            int kept = owners.held(owner) & keptModes;
            out.send(
                    entries.master(entry),
                    table.message(Kind.RELEASE, entry, owner).modes((short) kept));
        }
        arbiter.release(entry, owner, keptModes);
    }

    /** Takes a grant or a refusal. One for a request that was withdrawn is dropped: the release follows it. */
    void onAnswer(MessageDecoder answer, boolean granted) {
        int owner = table.findOwner(answer);
        if (!owners.isAsking(owner, answer.request())) {
            return;
        }
        int entry = owners.entry(owner);
        require(entries.authority(entry) == 0, entries.master(entry), "it answered a request that it had delegated");
        table.removePending(entry, owner);
        if (granted) {
            arbiter.grant(entry, owner);
        } else {
            arbiter.refuse(entry, owner);
            table.freeIfUnused(entry);
        }
    }

    void onDelegate(MessageDecoder delegate) {
        int entry = table.entryFor(delegate);
        entries.authority(entry, delegate.modes());
        if (!arbiter.admitPending(entry)) {
            handBack(entry);
        }
        table.freeIfUnused(entry);
    }

    /** A recall that crosses a hand-back finds nothing, and the master takes that hand-back as its answer. */
    void onRecall(MessageDecoder recall) {
        int entry = table.findEntry(recall);
        if (entry != NONE && entries.authority(entry) != 0) {
            handBack(entry);
            table.freeIfUnused(entry);
        }
    }

    /** Cached grants count against the quota, so they go before anything is refused. */
    private boolean fitsQuota(MessageDecoder lock) {
        while (table.localOwners() >= quota && table.findOwner(lock) == NONE) {
            if (!leases.evict()) {
                return false;
            }
        }
        return true;
    }

    private void turnAway(MessageDecoder lock, String reason) {
        node.requests().fail(lock.session(), lock.request(), () -> new LimitExceededException(reason));
    }

    private void forward(int entry, int owner) {
        counters.increment(Counter.LOCK_REMOTE_REQUESTS);
        out.send(entries.master(entry), table.message(Kind.ACQUIRE, entry, owner));
    }

    /** Ends a delegation: the master adopts the holders and waiters, and is then asked what was still undecided. */
    private void handBack(int entry) {
        int master = entries.master(entry);
        leases.revokeAll(entry);
        entries.cachedModes(entry, 0);
        entries.authority(entry, 0);
        for (int owner = entries.firstOwner(entry); owner != NONE; owner = owners.siblings.next(owner)) {
            if (owners.held(owner) != 0) {
                out.send(master, table.message(Kind.ADOPT, entry, owner).mode((byte) Owners.NO_MODE));
            }
        }
        int firstUndecided = entries.firstPending(entry);
        for (int waiter = entries.firstWaiter(entry); waiter != NONE; waiter = entries.firstWaiter(entry)) {
            out.send(master, table.message(Kind.ADOPT, entry, waiter));
            queues.remove(entry, waiter);
            entries.firstPending(entry, owners.line.insertBefore(entries.firstPending(entry), firstUndecided, waiter));
        }
        out.send(master, table.message(Kind.HAND_BACK, entry));
        for (int owner = firstUndecided; owner != NONE; owner = owners.line.next(owner)) {
            owners.pingedNodes(owner, 0);
            forward(entry, owner);
        }
    }
}
