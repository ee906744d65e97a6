package dev.interlock.engine.blocks;

import static dev.interlock.shm.Slab.NONE;

import dev.interlock.engine.codec.Kind;
import dev.interlock.engine.codec.MessageDecoder;
import dev.interlock.engine.codec.MessageEncoder;
import dev.interlock.engine.messaging.LaneContext;
import dev.interlock.engine.messaging.Outbox;
import dev.interlock.engine.spi.BrokenChannelException;

/**
 * A master's side of the block protocol. It gives each request a turn, in order, and starts the next only when nothing
 * of it could overtake the last. So no revocation ever reaches a node ahead of the block that it is about.
 */
final class BlockMaster implements AutoCloseable {
    private final int self;
    private final BlockEntries entries;
    private final Outbox out;

    BlockMaster(LaneContext lane, int frames) {
        self = lane.node().self();
        out = lane.out();
        // This lane's share of all nodes' frames, twice over. Unequal caches make the slab grow.
        entries = new BlockEntries(2 * frames);
    }

    void onFetch(int from, MessageDecoder fetch) {
        int entry = entries.findOrInsert(fetch.high(), fetch.low());
        entries.addFetch(entry, from, fetch);
        serve(entry);
    }

    void onDone(int from, MessageDecoder done) {
        int entry = entries.find(done.high(), done.low());
        if (entry == NONE || !entries.isBusy(entry)) {
            throw new BrokenChannelException(from, "it ended a block transfer that wasn't under way");
        }
        if ((done.flags() & BlockFlags.DROPPED) != 0) {
            entries.holders(entry, entries.holders(entry) & ~(1L << from));
        }
        entries.busy(entry, false);
        serve(entry);
    }

    /** An eviction never queues: the turn ahead of it may be waiting for a pin of the session that needs the frame. */
    void onEvict(int from, MessageDecoder evict) {
        int entry = entries.find(evict.high(), evict.low());
        long holders = entry == NONE || entries.isBusy(entry) ? 0 : entries.holders(entry);
        long asker = 1L << from;
        if ((holders & asker) != 0 && holders != asker) {
            entries.busy(entry, true);
            out.send(from, message(Kind.DROP, entry));
        } else {
            int flags = holders == asker ? BlockFlags.LAST_COPY : 0;
            out.send(from, out.message(Kind.KEEP, evict.high(), evict.low()).flags((byte) flags));
        }
    }

    @Override
    public void close() {
        entries.close();
    }

    private void serve(int entry) {
        while (!entries.isBusy(entry) && entries.firstFetch(entry) != NONE) {
            int fetch = entries.firstFetch(entry);
            startTurn(entry, fetch);
            entries.removeFetch(entry, fetch);
        }
        if (entries.holders(entry) == 0) {
            entries.remove(entry);
        }
    }

    private void startTurn(int entry, int fetch) {
        int node = entries.fetches.node(fetch);
        long requester = 1L << node;
        long holders = entries.holders(entry);
        long others = holders & ~requester;
        if (holders == 0 && (entries.fetches.flags(fetch) & BlockFlags.CREATE) == 0) {
            out.send(node, message(Kind.MISSING, entry));
        } else if (others == 0) {
            entries.holders(entry, requester);
            out.send(node, message(Kind.REPLY, entry).replies((byte) 1).flags((byte)
                    (holders == 0 ? BlockFlags.CREATE : 0)));
        } else {
            long source = holders != others ? 0 : (others & (1L << self)) != 0 ? 1L << self : Long.lowestOneBit(others);
            boolean shared = entries.fetches.access(fetch) == Access.SHARED;
            revoke(entry, fetch, shared ? source : others, source, shared ? Access.SHARED : Access.NONE);
            entries.holders(entry, shared ? holders | requester : requester);
            entries.busy(entry, true);
        }
    }

    /**
     * Each holder replies straight to the requester, which then reports to the master. If the only reply comes from
     * this node, no report is needed: the next turn's messages follow it down the same channel.
     */
    private void revoke(int entry, int fetch, long holders, long source, int keptAccess) {
        MessageEncoder revoke = message(Kind.REVOKE, entry)
                .mode((byte) keptAccess)
                .node((byte) entries.fetches.node(fetch))
                .frame(entries.fetches.frame(fetch))
                .replies((byte) Long.bitCount(holders));
        int report = holders == 1L << self ? 0 : BlockFlags.REPORT;
        out.sendToAll(source, revoke.flags((byte) (report | BlockFlags.BYTES)));
        out.sendToAll(holders & ~source, revoke.flags((byte) report));
    }

    private MessageEncoder message(Kind kind, int entry) {
        return out.message(kind, entries.high(entry), entries.low(entry));
    }
}
