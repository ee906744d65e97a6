package dev.interlock.engine.locks;

import static dev.interlock.shm.Slab.NONE;

import dev.interlock.api.Resource;
import dev.interlock.engine.codec.Kind;
import dev.interlock.engine.codec.MessageDecoder;
import dev.interlock.engine.codec.MessageEncoder;
import dev.interlock.engine.core.SessionIds;
import dev.interlock.engine.directory.Shards;
import dev.interlock.engine.messaging.LaneContext;
import dev.interlock.engine.messaging.Outbox;

/** A lane's entries and owners: it keeps their lists and counts in step, and frees what nothing needs. */
final class LockTable implements AutoCloseable {
    final GrdEntries entries;
    final Owners owners;

    private final int self;
    private final Shards shards;
    private final Outbox out;
    private final Resource resource = new Resource();
    private int localOwners;

    LockTable(LaneContext lane) {
        self = lane.node().self();
        shards = lane.node().shards();
        out = lane.out();
        // Room for this node's quota, and for its share of all the others'. Skewed keys make the slabs grow.
        int records = 2 * lane.node().settings().maxLocks();
        entries = new GrdEntries(records);
        owners = new Owners(records);
    }

    /** The entry that a message is about, or {@code NONE}. */
    int findEntry(MessageDecoder message) {
        return entries.find(message.high(), message.low());
    }

    /** The owner that a message is about, or {@code NONE}. */
    int findOwner(MessageDecoder message) {
        int entry = findEntry(message);
        return entry == NONE ? NONE : owners.find(entry, message.session());
    }

    int entryFor(MessageDecoder message) {
        int entry = findEntry(message);
        if (entry == NONE) {
            entry = entries.insert(message.high(), message.low());
            int master = shards.masterOf(resource.setBits(message.high(), message.low()));
            entries.master(entry, master);
            entries.authority(entry, master == self ? Modes.ALL : 0);
        }
        return entry;
    }

    int ownerFor(int entry, long session) {
        int first = entries.firstOwner(entry);
        int owner = first == NONE ? NONE : owners.find(entry, session);
        if (owner == NONE) {
            owner = owners.insert(entry, session);
            entries.firstOwner(entry, owners.siblings.append(first, owner));
            localOwners += SessionIds.node(session) == self ? 1 : 0;
        }
        return owner;
    }

    /** How much of the quota is taken. */
    int localOwners() {
        return localOwners;
    }

    boolean isLocal(int owner) {
        return owners.node(owner) == self;
    }

    boolean isMaster(int entry) {
        return entries.master(entry) == self;
    }

    void setHeld(int entry, int owner, int modes) {
        for (int changed = modes ^ owners.held(owner); changed != 0; changed &= changed - 1) {
            int mode = Modes.first(changed);
            entries.addHolders(entry, mode, Modes.contains(modes, mode) ? 1 : -1);
        }
        owners.held(owner, modes);
    }

    void addPending(int entry, int owner) {
        entries.firstPending(entry, owners.line.append(entries.firstPending(entry), owner));
    }

    void removePending(int entry, int owner) {
        entries.firstPending(entry, owners.line.remove(entries.firstPending(entry), owner));
    }

    /** Frees an owner that holds, awaits and leases nothing. One with a BAST to deliver is freed after that. */
    void freeIfIdle(int entry, int owner) {
        if (owners.held(owner) == 0
                && owners.wanted(owner) == Owners.NO_MODE
                && owners.lease(owner) == NONE
                && !owners.undelivered.isLinked(owner)) {
            localOwners -= isLocal(owner) ? 1 : 0;
            entries.firstOwner(entry, owners.siblings.remove(entries.firstOwner(entry), owner));
            owners.remove(owner);
        }
    }

    /** Frees an entry that has no owner and no delegate. A delegation that it has ends with it. */
    void freeIfUnused(int entry) {
        if (entries.firstOwner(entry) == NONE && entries.delegates(entry) == 0) {
            if (!isMaster(entry) && entries.authority(entry) != 0) {
                out.send(entries.master(entry), message(Kind.HAND_BACK, entry));
            }
            entries.remove(entry);
        }
    }

    MessageEncoder message(Kind kind, int entry) {
        return out.message(kind, entries.high(entry), entries.low(entry));
    }

    /** Starts a message that says all that there is to say of an owner. */
    MessageEncoder message(Kind kind, int entry, int owner) {
        return message(kind, entry)
                .session(owners.session(owner))
                .request(owners.request(owner))
                .mode((byte) owners.wanted(owner))
                .modes((short) owners.held(owner))
                .flags((byte) owners.flags(owner))
                .stamp(owners.startedAt(owner));
    }

    @Override
    public void close() {
        entries.close();
        owners.close();
    }
}
