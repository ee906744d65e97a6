package dev.interlock.engine.locks;

import static dev.interlock.shm.Slab.NONE;

import dev.interlock.api.Counter;
import dev.interlock.engine.codec.Kind;
import dev.interlock.engine.codec.MessageDecoder;
import dev.interlock.engine.core.Counters;
import dev.interlock.engine.core.Request;
import dev.interlock.engine.core.Requests;
import dev.interlock.engine.messaging.LaneContext;
import dev.interlock.engine.messaging.Outbox;

/**
 * Decides the requests on the entries where this node has authority, as their master or as a delegate.
 *
 * <p>Grants are cached only while nobody waits. So a request that might conflict with a cached grant, or that has to
 * wait, first ends them all, and the queue rules always see every holder.
 */
final class Arbiter {
    private final LockTable table;
    private final GrdEntries entries;
    private final Owners owners;
    private final WaitQueues queues;
    private final Leases leases;
    private final Delegator delegator;
    private final Basts basts;
    private final Outbox out;
    private final Requests requests;
    private final Counters counters;

    Arbiter(LaneContext lane, LockTable table, WaitQueues queues, Leases leases, Basts basts) {
        this.table = table;
        this.queues = queues;
        this.leases = leases;
        this.basts = basts;
        delegator = new Delegator(lane, table, leases);
        entries = table.entries;
        owners = table.owners;
        out = lane.out();
        requests = lane.node().requests();
        counters = lane.counters();
    }

    /** Grants, queues, refuses or defers a request that is in no list. */
    void admit(int entry, int owner) {
        int cached = entries.cachedModes(entry);
        if (cached != 0
                && !entries.isRecalling(entry)
                && (Modes.blocks(cached, owners.wanted(owner)) || !queues.isGrantable(entry, owner))) {
            endCachedGrants(entry);
        }
        if (entries.isRecalling(entry)) {
            table.addPending(entry, owner);
        } else if (queues.isGrantable(entry, owner)) {
            if (table.isLocal(owner) || !delegator.delegate(entry, owner)) {
                grant(entry, owner);
            }
        } else if (!owners.has(owner, LockFlags.TRY)) {
            counters.increment(Counter.LOCK_WAITS);
            enqueue(entry, owner, queues.placeOf(entry, owner));
        } else if (!ping(entry, owner)) {
            refuse(entry, owner);
        }
    }

    /** Admits the pending requests in order, and returns false on meeting one that is beyond this node's authority. */
    boolean admitPending(int entry) {
        int next;
        for (int owner = entries.firstPending(entry); owner != NONE; owner = next) {
            next = owners.line.next(owner);
            if (!Modes.contains(entries.authority(entry), owners.wanted(owner))) {
                return false;
            }
            if (owners.pingedNodes(owner) == 0) {
                table.removePending(entry, owner);
                admit(entry, owner);
            }
        }
        return true;
    }

    void enqueue(int entry, int owner, int follower) {
        queues.add(entry, owner, follower);
        basts.announceWaiter(entry, owner);
    }

    /** Withdraws an owner's request, keeps only {@code keptModes} of its holds, and grants what that allows. */
    void release(int entry, int owner, int keptModes) {
        int released = owners.held(owner) & ~keptModes;
        table.setHeld(entry, owner, owners.held(owner) & keptModes);
        // A mode that two others still hold goes on blocking everyone.
        int freed = released & ~queues.heldBySeveral(entry, released);
        if (owners.isQueued(owner)) {
            freed |= Modes.bit(owners.wanted(owner));
            queues.remove(entry, owner);
            basts.announceQueue(entry, owner);
        } else if (owners.wanted(owner) != Owners.NO_MODE) {
            table.removePending(entry, owner);
        }
        owners.stopAsking(owner);
        table.freeIfIdle(entry, owner);
        if ((Modes.conflicts(freed) & entries.awaitedModes(entry)) != 0) {
            wake(entry);
        }
        table.freeIfUnused(entry);
    }

    /** Grants each waiter in turn that conflicts with no other holder, and with no waiter still ahead of it. */
    void wake(int entry) {
        int barred = 0;
        int waiter = entries.firstWaiter(entry);
        while (waiter != NONE && (entries.awaitedModes(entry) & ~barred) != 0) {
            int next = owners.line.next(waiter);
            int mode = owners.wanted(waiter);
            if (Modes.contains(barred, mode) || queues.isBlockedByHolder(entry, waiter)) {
                barred |= Modes.conflicts(Modes.bit(mode));
            } else {
                queues.remove(entry, waiter);
                grant(entry, waiter);
            }
            waiter = next;
        }
    }

    /** Makes a request that is in no list a hold, and tells its session. One that has given up sends a release. */
    void grant(int entry, int owner) {
        table.setHeld(entry, owner, owners.held(owner) | Modes.bit(owners.wanted(owner)));
        owners.stopAsking(owner);
        if (table.isLocal(owner)) {
            // Nothing may throw between the claim and the decision, or the session would wait for ever.
            int leasable = leases.prepare(entry, owner);
            Request request = requests.claim(owners.session(owner), owners.request(owner));
            if (request != null) {
                leases.grant(entry, owner, leasable, request);
            }
        } else {
            out.send(owners.node(owner), table.message(Kind.GRANT, entry, owner));
        }
        basts.announceQueue(entry, owner);
    }

    /** Ends a try that is in no list, and tells its session. */
    void refuse(int entry, int owner) {
        if (table.isLocal(owner)) {
            requests.refuse(owners.session(owner), owners.request(owner));
        } else {
            out.send(owners.node(owner), table.message(Kind.REFUSE, entry, owner));
        }
        owners.stopAsking(owner);
        table.freeIfIdle(entry, owner);
    }

    void onPong(int from, MessageDecoder pong) {
        int owner = table.findOwner(pong);
        if (!owners.isAsking(owner, pong.request()) || owners.pingedNodes(owner) == 0) {
            return;
        }
        owners.notePong(owner, from);
        if (owners.pingedNodes(owner) == 0) {
            int entry = owners.entry(owner);
            table.removePending(entry, owner);
            admit(entry, owner);
        }
    }

    private void endCachedGrants(int entry) {
        leases.revokeAll(entry);
        if (entries.delegates(entry) == 0) {
            entries.cachedModes(entry, 0);
        } else {
            delegator.recall(entry);
        }
    }

    /**
     * A release or a cancel doesn't wait for a reply, so one that returned before this try began may still be on its
     * way. This returns false once each node that is in the way has answered a ping, even one that got there meanwhile.
     */
    private boolean ping(int entry, int owner) {
        int conflicts = Modes.conflicts(Modes.bit(owners.wanted(owner)));
        long nodes = 0;
        for (int other = entries.firstOwner(entry); other != NONE; other = owners.siblings.next(other)) {
            boolean mayBlock = (owners.held(other) & conflicts) != 0 || owners.wanted(other) != Owners.NO_MODE;
            nodes |= other != owner && mayBlock ? 1L << owners.node(other) : 0;
        }
        nodes &= ~owners.answeredNodes(owner);
        if (nodes != 0) {
            owners.pingedNodes(owner, nodes);
            table.addPending(entry, owner);
            out.sendToAll(nodes, table.message(Kind.PING, entry, owner));
        }
        return nodes != 0;
    }
}
