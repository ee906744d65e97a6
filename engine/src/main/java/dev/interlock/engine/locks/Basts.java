package dev.interlock.engine.locks;

import static dev.interlock.shm.Slab.NONE;

import dev.interlock.engine.codec.Kind;
import dev.interlock.engine.codec.MessageDecoder;
import dev.interlock.engine.core.Request;
import dev.interlock.engine.core.Requests;
import dev.interlock.engine.messaging.LaneContext;
import dev.interlock.engine.messaging.Outbox;

/** Tells the holders that listen when someone waits for them. None is lost while its hold lasts. */
final class Basts {
    private final LockTable table;
    private final GrdEntries entries;
    private final Owners owners;
    private final Outbox out;
    private final Requests requests;
    private int firstUndelivered = NONE;

    Basts(LaneContext lane, LockTable table) {
        this.table = table;
        entries = table.entries;
        owners = table.owners;
        out = lane.out();
        requests = lane.node().requests();
    }

    /** Tells the holders of a new waiter, unless they have heard of its mode from an earlier one. */
    void announceWaiter(int entry, int waiter) {
        int mode = owners.wanted(waiter);
        if (entries.waiters(entry, mode) == 1) {
            for (int owner = entries.firstOwner(entry); owner != NONE; owner = owners.siblings.next(owner)) {
                if (owner != waiter) {
                    send(entry, owner, Modes.bit(mode));
                }
            }
        }
    }

    /** Tells a holder whose own request has just ended of all that wait for it. */
    void announceQueue(int entry, int holder) {
        send(entry, holder, entries.awaitedModes(entry));
    }

    void onBast(MessageDecoder bast) {
        int owner = table.findOwner(bast);
        if (owner == NONE) {
            return;
        }
        owners.bastModes(owner, owners.bastModes(owner) | bast.modes());
        if (!owners.undelivered.isLinked(owner) && !deliver(owner)) {
            firstUndelivered = owners.undelivered.append(firstUndelivered, owner);
        }
    }

    boolean hasUndelivered() {
        return firstUndelivered != NONE;
    }

    /** Offers again what found its event queue full. */
    void retry() {
        int next;
        for (int owner = firstUndelivered; owner != NONE; owner = next) {
            next = owners.undelivered.next(owner);
            if (deliver(owner)) {
                int entry = owners.entry(owner);
                firstUndelivered = owners.undelivered.remove(firstUndelivered, owner);
                table.freeIfIdle(entry, owner);
                table.freeIfUnused(entry);
            }
        }
    }

    private void send(int entry, int owner, int awaitedModes) {
        int blocked = awaitedModes & Modes.conflicts(owners.held(owner));
        if (blocked != 0 && owners.has(owner, LockFlags.LISTENS)) {
            out.send(owners.node(owner), table.message(Kind.BAST, entry, owner).modes((short) blocked));
        }
    }

    private boolean deliver(int owner) {
        int entry = owners.entry(owner);
        int blocked = owners.bastModes(owner) & Modes.conflicts(owners.held(owner));
        Request request = requests.of(owners.session(owner));
        boolean done = blocked == 0
                || request == null
                || request.listener().offerBast(entries.high(entry), entries.low(entry), blocked);
        if (done) {
            owners.bastModes(owner, 0);
        }
        return done;
    }
}
