package dev.interlock.engine.locks;

import static dev.interlock.shm.Slab.NONE;

import dev.interlock.api.Counter;
import dev.interlock.engine.codec.Kind;
import dev.interlock.engine.core.Counters;
import dev.interlock.engine.messaging.LaneContext;
import dev.interlock.engine.messaging.Outbox;

/**
 * The master's side of delegation. While a node is a delegate, the master keeps no record of its sessions, and ignores
 * its requests and releases: they were sent before the node knew, and it deals with them itself once it does.
 */
final class Delegator {
    private final LockTable table;
    private final GrdEntries entries;
    private final Owners owners;
    private final Leases leases;
    private final Outbox out;
    private final Counters counters;
    private final RecallHistory history;

    Delegator(LaneContext lane, LockTable table, Leases leases) {
        this.table = table;
        this.leases = leases;
        entries = table.entries;
        owners = table.owners;
        out = lane.out();
        counters = lane.counters();
        history = new RecallHistory(lane.node().clock());
    }

    /** Answers a remote request that could be granted with a delegation instead, if it can. The owner is then gone. */
    boolean delegate(int entry, int owner) {
        if (!leases.isCacheable(entry, owner) || history.isBarred(entries.high(entry), entries.low(entry))) {
            return false;
        }
        int node = owners.node(owner);
        int modes = leases.shareableModes(entry, Modes.bit(owners.wanted(owner)));
        if (modes == 0 && isOnlyUser(entry, node)) {
            modes = Modes.ALL;
        }
        if (modes == 0) {
            return false;
        }
        out.send(node, table.message(Kind.DELEGATE, entry).modes((short) modes));
        entries.cachedModes(entry, modes);
        entries.delegates(entry, entries.delegates(entry) | (1L << node));
        owners.stopAsking(owner);
        forgetSessions(entry, node);
        return true;
    }

    void recall(int entry) {
        entries.recalling(entry, true);
        history.record(entries.high(entry), entries.low(entry));
        counters.increment(Counter.LOCK_RECALLS);
        out.sendToAll(entries.delegates(entry), table.message(Kind.RECALL, entry));
    }

    private boolean isOnlyUser(int entry, int node) {
        int owner = entries.firstOwner(entry);
        while (owner != NONE && owners.node(owner) == node) {
            owner = owners.siblings.next(owner);
        }
        return owner == NONE && entries.delegates(entry) == 0;
    }

    private void forgetSessions(int entry, int node) {
        int next;
        for (int owner = entries.firstOwner(entry); owner != NONE; owner = next) {
            next = owners.siblings.next(owner);
            if (owners.node(owner) == node) {
                table.setHeld(entry, owner, 0);
                table.freeIfIdle(entry, owner);
            }
        }
    }
}
