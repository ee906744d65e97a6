package dev.interlock.engine.blocks;

import dev.interlock.engine.codec.Kind;
import dev.interlock.engine.codec.MessageDecoder;
import dev.interlock.engine.messaging.LaneContext;
import org.agrona.CloseHelper;

/** One lane's block cache: it puts the parts together, and routes each message to the one that takes it. */
public final class BlockProtocol implements AutoCloseable {
    private final int self;
    private final BlockMessageRules rules;
    private final Buffers buffers;
    private final Frames frames;
    private final PinWaiters waiters;
    private final BlockCache cache;
    private final Evictor evictor;
    private final BlockMaster master;

    public BlockProtocol(LaneContext lane) {
        self = lane.node().self();
        rules = new BlockMessageRules(lane.node());
        int share = lane.node().frames().frames() / lane.node().lanes();
        int sessions = lane.node().settings().maxSessions();
        // A buffer has a frame, or else a waiter.
        buffers = new Buffers(share + sessions);
        frames = new Frames(lane.index() * share, share);
        waiters = new PinWaiters(buffers, sessions);
        SharedCopies sharedCopies = new SharedCopies(buffers);
        cache = new BlockCache(lane, buffers, frames, waiters, sharedCopies);
        evictor = new Evictor(lane, buffers, frames, waiters, sharedCopies, cache);
        master = new BlockMaster(lane, share);
    }

    public Buffers buffers() {
        return buffers;
    }

    public boolean isOffered(int frame) {
        return frames.isOffered(frame);
    }

    public void onMessage(int from, Kind kind, MessageDecoder message) {
        if (from != self) {
            rules.check(from, kind, message);
        }
        switch (kind) {
            case PIN -> cache.onPin(message);
            case ABANDON_PIN -> cache.onAbandonPin(message);
            case UNPINNED -> cache.onUnpinned(message);
            case FETCH -> master.onFetch(from, message);
            case REVOKE -> cache.onRevoke(from, message);
            case REPLY -> cache.onReply(from, message);
            case MISSING -> cache.onMissing(from, message);
            case DONE -> master.onDone(from, message);
            case EVICT -> master.onEvict(from, message);
            case DROP -> evictor.onDrop(from, message);
            case KEEP -> evictor.onKeep(from, message);
            default -> throw new AssertionError(kind + " is not about blocks");
        }
        evictor.feedStarved();
    }

    /** A channel has finished reading a frame. */
    public void onFrameSent(int frame) {
        frames.endUse(frame);
        evictor.feedStarved();
    }

    @Override
    public void close() {
        CloseHelper.closeAll(buffers, frames, waiters, master);
    }
}
