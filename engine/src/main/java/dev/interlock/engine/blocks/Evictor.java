package dev.interlock.engine.blocks;

import static dev.interlock.engine.spi.BrokenChannelException.require;
import static dev.interlock.shm.Slab.NONE;

import dev.interlock.api.LimitExceededException;
import dev.interlock.engine.codec.Kind;
import dev.interlock.engine.codec.MessageDecoder;
import dev.interlock.engine.core.NodeContext;
import dev.interlock.engine.messaging.LaneContext;
import dev.interlock.engine.messaging.Outbox;

/**
 * Finds frames for the waiters that have none. A copy is dropped only in a turn that the master gives, so an eviction
 * can't cross a revocation, and two nodes can't each drop a block in the belief that the other has it.
 */
final class Evictor {
    private final NodeContext node;
    private final Buffers buffers;
    private final Frames frames;
    private final PinWaiters waiters;
    private final SharedCopies sharedCopies;
    private final BlockCache cache;
    private final Outbox out;
    private boolean asking;

    Evictor(
            LaneContext lane,
            Buffers buffers,
            Frames frames,
            PinWaiters waiters,
            SharedCopies sharedCopies,
            BlockCache cache) {
        this.buffers = buffers;
        this.frames = frames;
        this.waiters = waiters;
        this.sharedCopies = sharedCopies;
        this.cache = cache;
        node = lane.node();
        out = lane.out();
    }

    void feedStarved() {
        for (int waiter = waiters.firstStarved(); waiter != NONE; waiter = waiters.firstStarved()) {
            if (frames.hasFree()) {
                cache.advance(waiters.buffer(waiter));
            } else if (asking || frames.isDraining() || askToEvict()) {
                return;
            } else {
                cache.fail(waiter, this::cacheFull);
            }
        }
    }

    void onDrop(int master, MessageDecoder drop) {
        takeAnswer(master);
        int buffer = buffers.find(drop.high(), drop.low());
        require(buffer != NONE, master, "it let this node drop a block that it doesn't hold");
        boolean dropped = cache.tryDrop(buffer);
        out.send(master, out.message(Kind.DONE, drop.high(), drop.low()).flags((byte)
                (dropped ? BlockFlags.DROPPED : 0)));
    }

    /** A last copy stays off the list until it is next shared. */
    void onKeep(int master, MessageDecoder keep) {
        takeAnswer(master);
        int buffer = buffers.find(keep.high(), keep.low());
        if (buffer != NONE && (keep.flags() & BlockFlags.LAST_COPY) == 0) {
            sharedCopies.update(buffer);
        }
    }

    private void takeAnswer(int master) {
        require(asking, master, "it answered an eviction that this node hadn't asked for");
        asking = false;
    }

    private boolean askToEvict() {
        int buffer = sharedCopies.takeIdle();
        if (buffer != NONE) {
            long file = buffers.high(buffer);
            long block = buffers.low(buffer);
            out.send(node.shards().masterOf(file, block), out.message(Kind.EVICT, file, block));
            asking = true;
        }
        return asking;
    }

    private LimitExceededException cacheFull() {
        return new LimitExceededException("the cache is full: each of its "
                + node.frames().frames() + " frames is pinned or has a block's last copy; raise cache.blocks");
    }
}
