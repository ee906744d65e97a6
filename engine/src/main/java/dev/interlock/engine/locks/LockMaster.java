package dev.interlock.engine.locks;

import static dev.interlock.engine.spi.BrokenChannelException.require;
import static dev.interlock.shm.Slab.NONE;

import dev.interlock.engine.codec.MessageDecoder;

/** Takes what other nodes send to a resource's master. */
final class LockMaster {
    private final LockTable table;
    private final GrdEntries entries;
    private final Owners owners;
    private final Arbiter arbiter;

    LockMaster(LockTable table, Arbiter arbiter) {
        this.table = table;
        this.arbiter = arbiter;
        entries = table.entries;
        owners = table.owners;
    }

    void onAcquire(int from, MessageDecoder acquire) {
        int entry = table.entryFor(acquire);
        if (!entries.isDelegate(entry, from)) {
            int owner = ownerWithNoRequest(from, entry, acquire);
            owners.ask(owner, acquire);
            arbiter.admit(entry, owner);
        }
    }

    void onRelease(MessageDecoder release) {
        int owner = table.findOwner(release);
        if (owner != NONE) {
            arbiter.release(owners.entry(owner), owner, release.modes());
        }
    }

    /** Takes over one of a delegate's sessions. Holders come first, then waiters in their order. */
    void onAdopt(int from, MessageDecoder adopt) {
        int entry = delegatedEntry(from, adopt);
        int owner = ownerWithNoRequest(from, entry, adopt);
        table.setHeld(entry, owner, adopt.modes());
        owners.ask(owner, adopt);
        if (adopt.mode() != Owners.NO_MODE) {
            arbiter.enqueue(entry, owner, NONE);
        }
    }

    void onHandBack(int from, MessageDecoder handBack) {
        int entry = delegatedEntry(from, handBack);
        entries.delegates(entry, entries.delegates(entry) & ~(1L << from));
        if (entries.delegates(entry) == 0 && entries.isRecalling(entry)) {
            entries.recalling(entry, false);
            entries.cachedModes(entry, 0);
            arbiter.admitPending(entry);
        }
        table.freeIfUnused(entry);
    }

    private int delegatedEntry(int from, MessageDecoder message) {
        int entry = table.entryFor(message);
        require(entries.isDelegate(entry, from), from, "it handed back a delegation that it didn't have");
        return entry;
    }

    private int ownerWithNoRequest(int from, int entry, MessageDecoder message) {
        int owner = table.ownerFor(entry, message.session());
        require(owners.wanted(owner) == Owners.NO_MODE, from, "it sent two requests at once for one session");
        return owner;
    }
}
