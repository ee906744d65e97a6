package dev.interlock.engine.blocks;

import static dev.interlock.engine.blocks.Buffers.NO_FRAME;
import static dev.interlock.shm.Slab.NONE;

import dev.interlock.api.Counter;
import dev.interlock.api.InterlockException;
import dev.interlock.api.NoSuchBlockException;
import dev.interlock.engine.codec.Kind;
import dev.interlock.engine.codec.MessageDecoder;
import dev.interlock.engine.codec.MessageEncoder;
import dev.interlock.engine.core.Counters;
import dev.interlock.engine.core.NodeContext;
import dev.interlock.engine.core.Request;
import dev.interlock.engine.messaging.LaneContext;
import dev.interlock.engine.messaging.Outbox;
import dev.interlock.engine.spi.BrokenChannelException;
import java.util.function.Supplier;

/**
 * A node's side of the block protocol: it fetches what its sessions wait for, and gives up what others need. Each
 * handler notes what has happened, and {@link #advance} then does whatever has become possible.
 */
final class BlockCache {
    private final NodeContext node;
    private final Buffers buffers;
    private final Frames frames;
    private final PinWaiters waiters;
    private final SharedCopies sharedCopies;
    private final Outbox out;
    private final Counters counters;

    BlockCache(LaneContext lane, Buffers buffers, Frames frames, PinWaiters waiters, SharedCopies sharedCopies) {
        this.buffers = buffers;
        this.frames = frames;
        this.waiters = waiters;
        this.sharedCopies = sharedCopies;
        node = lane.node();
        out = lane.out();
        counters = lane.counters();
    }

    void onPin(MessageDecoder pin) {
        int buffer = buffers.findOrInsert(pin.high(), pin.low());
        waiters.add(buffer, pin);
        advance(buffer);
    }

    /** The waiter goes, but a fetch that was sent for it doesn't: its frame stays offered until the block lands. */
    void onAbandonPin(MessageDecoder abandon) {
        int buffer = buffers.find(abandon.high(), abandon.low());
        int waiter = buffer == NONE ? NONE : waiters.find(buffer, abandon.session());
        if (waiter != NONE) {
            waiters.remove(waiter);
            advance(buffer);
        }
    }

    void onUnpinned(MessageDecoder unpinned) {
        int buffer = buffers.find(unpinned.high(), unpinned.low());
        if (buffer != NONE) {
            advance(buffer);
        }
    }

    void onRevoke(int from, MessageDecoder revoke) {
        int buffer = buffers.find(revoke.high(), revoke.low());
        if (buffer == NONE || buffers.access(buffer) == Access.NONE || buffers.isRevoking(buffer)) {
            throw new BrokenChannelException(from, "it revoked a block that this node doesn't hold");
        }
        buffers.parkRevocation(buffer, revoke);
        advance(buffer);
    }

    void onReply(int from, MessageDecoder reply) {
        int buffer = fetchingBuffer(from, reply);
        int master = masterOf(buffer);
        int waiter = buffers.firstWaiter(buffer);
        if (waiters.isFetchedFor(waiter) && from != node.self()) {
            waiters.noteHops(waiter, from == master || master == node.self() ? 2 : 3);
        }
        if ((reply.flags() & BlockFlags.BYTES) != 0) {
            buffers.version(buffer, reply.stamp());
        } else if ((reply.flags() & BlockFlags.CREATE) != 0) {
            node.frames().clear(buffers.frame(buffer));
        }
        if (buffers.countReply(buffer) < reply.replies()) {
            return;
        }
        if ((reply.flags() & BlockFlags.REPORT) != 0) {
            out.send(master, message(Kind.DONE, buffer));
        }
        buffers.closeLatch(buffer);
        setAccess(buffer, buffers.fetching(buffer));
        buffers.owed(buffer, true);
        endFetch(buffer);
        advance(buffer);
    }

    /** Only the waiter that asked fails. One that came later may have come after the block was created. */
    void onMissing(int from, MessageDecoder missing) {
        int buffer = fetchingBuffer(from, missing);
        endFetch(buffer);
        int waiter = buffers.firstWaiter(buffer);
        if (waiters.isFetchedFor(waiter)) {
            String name = "block " + missing.low() + " of file " + missing.high();
            fail(waiter, () -> new NoSuchBlockException(name + " doesn't exist: create it first"));
        } else {
            advance(buffer);
        }
    }

    void fail(int waiter, Supplier<InterlockException> failure) {
        int buffer = waiters.buffer(waiter);
        node.requests().fail(waiters.session(waiter), waiters.request(waiter), failure);
        waiters.remove(waiter);
        advance(buffer);
    }

    /** Gives up a copy, unless it is in use or wanted here. */
    boolean tryDrop(int buffer) {
        buffers.closeLatch(buffer);
        boolean idle = buffers.isIdle(buffer);
        setAccess(buffer, idle ? Access.NONE : buffers.access(buffer));
        advance(buffer);
        return idle;
    }

    /**
     * Serves a revocation first, so that local pins can't starve another node, and then the waiters in order. But a
     * waiter for which the block was fetched has it once before that, so that other nodes can't starve this one.
     */
    void advance(int buffer) {
        buffers.closeLatch(buffer);
        if (buffers.isOwed(buffer)) {
            serveWaiters(buffer);
        }
        if (buffers.isRevoking(buffer)) {
            if (buffers.isOwed(buffer) || !buffers.canLowerTo(buffer, buffers.revocationAccess(buffer))) {
                return;
            }
            revoke(buffer);
        }
        serveWaiters(buffer);

        int waiter = buffers.firstWaiter(buffer);
        boolean fetching = buffers.fetching(buffer) != Access.NONE;
        if (waiter != NONE) {
            if (!fetching && waiters.access(waiter) > buffers.access(buffer)) {
                fetch(buffer, waiter);
            }
        } else if (fetching || buffers.access(buffer) != Access.NONE) {
            buffers.openLatch(buffer);
        } else {
            if (buffers.frame(buffer) != NO_FRAME) {
                frames.release(buffers.frame(buffer));
            }
            buffers.remove(buffer);
        }
    }

    private void serveWaiters(int buffer) {
        int waiter = buffers.firstWaiter(buffer);
        for (; waiter != NONE && buffers.admits(buffer, waiters.access(waiter)); waiter = buffers.firstWaiter(buffer)) {
            Request request = node.requests().claim(waiters.session(waiter), waiters.request(waiter));
            if (request != null) {
                int hops = waiters.hops(waiter);
                counters.increment(
                        hops == 0 ? Counter.BLOCK_0_WAY : hops == 2 ? Counter.BLOCK_2_WAY : Counter.BLOCK_3_WAY);
                buffers.forcePin(buffer, waiters.access(waiter));
                request.grant(buffer, 0);
            }
            waiters.remove(waiter);
            buffers.owed(buffer, false);
        }
        if (waiter == NONE || waiters.access(waiter) > buffers.access(buffer)) {
            buffers.owed(buffer, false);
        }
    }

    /** An upgrade offers the frame that it has: bytes come only if the copy in it has been invalidated first. */
    private void fetch(int buffer, int waiter) {
        boolean needsFrame = buffers.frame(buffer) == NO_FRAME;
        boolean starved = needsFrame && !frames.hasFree();
        waiters.starved(waiter, starved);
        if (starved) {
            return;
        }
        if (needsFrame) {
            buffers.frame(buffer, frames.take());
        }
        MessageEncoder fetch = message(Kind.FETCH, buffer)
                .mode((byte) waiters.access(waiter))
                .flags((byte) waiters.flags(waiter))
                .frame(buffers.frame(buffer));
        out.send(masterOf(buffer), fetch);
        frames.offered(buffers.frame(buffer), true);
        buffers.fetching(buffer, waiters.access(waiter));
        waiters.markFetchedFor(waiter);
    }

    private void endFetch(int buffer) {
        buffers.fetching(buffer, Access.NONE);
        frames.offered(buffers.frame(buffer), false);
    }

    /** The latch is closed and has no writer, so the bytes that leave are the last that were written. */
    private void revoke(int buffer) {
        int flags = buffers.revocationFlags(buffer);
        MessageEncoder reply = message(Kind.REPLY, buffer)
                .flags((byte) flags)
                .replies((byte) buffers.revocationReplies(buffer))
                .stamp(buffers.version(buffer));
        if ((flags & BlockFlags.BYTES) != 0) {
            out.sendBlock(
                    buffers.revocationNode(buffer), reply, buffers.frame(buffer), buffers.revocationFrame(buffer));
            frames.startUse(buffers.frame(buffer));
            counters.increment(Counter.BLOCKS_SHIPPED);
        } else {
            out.send(buffers.revocationNode(buffer), reply);
        }
        if ((flags & BlockFlags.REPORT) == 0) {
            out.send(node.self(), message(Kind.DONE, buffer));
        }
        buffers.endRevocation(buffer);
        setAccess(buffer, buffers.revocationAccess(buffer));
    }

    private void setAccess(int buffer, int access) {
        if (access == Access.NONE) {
            counters.increment(Counter.BLOCKS_DROPPED);
        }
        buffers.access(buffer, access);
        sharedCopies.update(buffer);
    }

    private int fetchingBuffer(int from, MessageDecoder answer) {
        int buffer = buffers.find(answer.high(), answer.low());
        if (buffer == NONE || buffers.fetching(buffer) == Access.NONE) {
            throw new BrokenChannelException(from, "it answered a block request that this node hadn't made");
        }
        return buffer;
    }

    private int masterOf(int buffer) {
        return node.shards().masterOf(buffers.high(buffer), buffers.low(buffer));
    }

    private MessageEncoder message(Kind kind, int buffer) {
        return out.message(kind, buffers.high(buffer), buffers.low(buffer));
    }
}
