package dev.interlock.verbs;

import dev.interlock.engine.spi.Channel;
import dev.interlock.engine.spi.FramePool;
import dev.interlock.engine.spi.Messages;
import dev.interlock.ffm.verbs.Verbs;
import dev.interlock.ffm.verbs.ibv_send_wr;
import dev.interlock.ffm.verbs.ibv_sge;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * Gathers send requests into a chain that is posted with one doorbell, and counts the queue's free slots. Some devices
 * free a slot only when a later signalled completion is polled, so that is when this does.
 *
 * <pre>
 * staged request   | ibv_send_wr | ibv_sge | message |   and after the last, room for the bad_wr pointer
 * signalled wr_id  | blocks: 32 bits | slots: 32 bits |  what its completion frees
 * </pre>
 */
final class SendQueue {
    static final int SLOTS = 256;

    private static final int CHAIN = 32;
    private static final int SIGNAL_INTERVAL = 64;

    private static final int ID = (int) ibv_send_wr.wr_id$offset();
    private static final int NEXT = (int) ibv_send_wr.next$offset();
    private static final int SOURCES = (int) ibv_send_wr.sg_list$offset();
    private static final int SOURCE_COUNT = (int) ibv_send_wr.num_sge$offset();
    private static final int OPCODE = (int) ibv_send_wr.opcode$offset();
    private static final int FLAGS = (int) ibv_send_wr.send_flags$offset();
    private static final int TARGET = (int) (ibv_send_wr.wr$offset() + ibv_send_wr.wr.rdma.remote_addr$offset());
    private static final int TARGET_KEY = (int) (ibv_send_wr.wr$offset() + ibv_send_wr.wr.rdma.rkey$offset());
    private static final int SOURCE = (int) ibv_send_wr.sizeof();
    private static final int SOURCE_ADDRESS = SOURCE + (int) ibv_sge.addr$offset();
    private static final int SOURCE_LENGTH = SOURCE + (int) ibv_sge.length$offset();
    private static final int SOURCE_KEY = SOURCE + (int) ibv_sge.lkey$offset();
    private static final int MESSAGE = SOURCE + (int) ibv_sge.sizeof();
    private static final int STRIDE = MESSAGE + Channel.MESSAGE_BYTES;
    private static final int BAD_REQUEST = CHAIN * STRIDE;

    private final MemorySegment memory = Arena.ofAuto().allocate(BAD_REQUEST + Long.BYTES, Long.BYTES);
    private final UnsafeBuffer chain = new UnsafeBuffer(memory.address(), (int) memory.byteSize());
    private final DataPath verbs;
    private final long queuePair;
    private int staged;
    private int freeSlots = SLOTS;
    private int unsignalledSlots;
    private int unsignalledBlocks;
    private long blocksStaged;
    private long blocksSent;

    SendQueue(DataPath verbs, QueuePair queuePair, int localFramesKey, int remoteFramesKey) {
        this.verbs = verbs;
        this.queuePair = queuePair.address();
        for (int request = 0; request < BAD_REQUEST; request += STRIDE) {
            chain.putLong(request + SOURCES, memory.address() + request + SOURCE);
            // An inline send ignores both keys.
            chain.putInt(request + SOURCE_KEY, localFramesKey);
            chain.putInt(request + TARGET_KEY, remoteFramesKey);
        }
    }

    /** Whether the device has room for more requests. One slot is kept for {@link #stageProbe}. */
    boolean hasSlots(int requests) {
        return freeSlots > requests;
    }

    /** Whether more requests fit in the chain. If not, it must be posted first. */
    boolean canStage(int requests) {
        return staged + requests <= CHAIN;
    }

    /** Whether the peer's device has acknowledged everything. */
    boolean isSettled() {
        return freeSlots == SLOTS;
    }

    boolean hasStaged() {
        return staged > 0;
    }

    boolean hasBlocksInFlight() {
        return blocksSent < blocksStaged;
    }

    long blocksSent() {
        return blocksSent;
    }

    void stageMessage(DirectBuffer message) {
        int copy = staged * STRIDE + MESSAGE;
        Messages.copy(message, 0, memory.address() + copy);
        stage(Verbs.IBV_WR_SEND(), Verbs.IBV_SEND_INLINE(), memory.address() + copy, Channel.MESSAGE_BYTES, 0);
    }

    void stageBlock(long source, long target) {
        stage(Verbs.IBV_WR_RDMA_WRITE(), 0, source, FramePool.FRAME_BYTES, target);
        unsignalledBlocks++;
        blocksStaged++;
    }

    /** Ends the chain with a signalled write of no bytes, which the peer's device acknowledges and its program never sees. */
    void stageProbe(long target) {
        signal(stage(Verbs.IBV_WR_RDMA_WRITE(), 0, 0, 0, target));
    }

    /** Returns an error number, or 0. After an error some of the chain may have been posted, so the queue is unusable. */
    int post() {
        if (staged == 0) {
            return 0;
        }
        int last = (staged - 1) * STRIDE;
        chain.putLong(last + NEXT, 0);
        if (unsignalledBlocks > 0 || unsignalledSlots >= SIGNAL_INTERVAL) {
            signal(last);
        }
        staged = 0;
        return verbs.postSend(queuePair, memory.address(), memory.address() + BAD_REQUEST);
    }

    void onCompletion(long id) {
        freeSlots += (int) id;
        blocksSent += id >>> Integer.SIZE;
    }

    private int stage(int opcode, int flags, long source, int length, long target) {
        int request = staged++ * STRIDE;
        chain.putLong(request + ID, 0);
        chain.putLong(request + NEXT, memory.address() + request + STRIDE);
        chain.putInt(request + OPCODE, opcode);
        chain.putInt(request + FLAGS, flags);
        // To some devices, a source of length 0 is 2 GB long.
        chain.putInt(request + SOURCE_COUNT, length == 0 ? 0 : 1);
        chain.putLong(request + SOURCE_ADDRESS, source);
        chain.putInt(request + SOURCE_LENGTH, length);
        chain.putLong(request + TARGET, target);
        freeSlots--;
        unsignalledSlots++;
        return request;
    }

    private void signal(int request) {
        chain.putInt(request + FLAGS, chain.getInt(request + FLAGS) | Verbs.IBV_SEND_SIGNALED());
        chain.putLong(request + ID, (long) unsignalledBlocks << Integer.SIZE | unsignalledSlots);
        unsignalledBlocks = 0;
        unsignalledSlots = 0;
    }
}
