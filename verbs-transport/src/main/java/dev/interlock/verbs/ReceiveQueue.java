package dev.interlock.verbs;

import dev.interlock.engine.spi.Channel;
import dev.interlock.engine.spi.Receiver;
import dev.interlock.ffm.verbs.ibv_recv_wr;
import dev.interlock.ffm.verbs.ibv_sge;
import dev.interlock.shm.Region;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.agrona.BitUtil;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * A ring of receive buffers. Receives complete in the order in which they were posted, so counts say where each message
 * is. The requests never change: they are built once, in chains that are posted again when all their messages are used.
 */
final class ReceiveQueue {
    static final int SLOTS = 512;
    static final int SLOT_BYTES = BitUtil.align(Channel.MESSAGE_BYTES, BitUtil.CACHE_LINE_LENGTH);

    /** The {@code wr_id} of every receive. A failed completion has no valid opcode to tell it by. */
    static final long REQUEST_ID = -1;

    private static final int CHAIN = 32;
    private static final long REQUEST_BYTES = ibv_recv_wr.sizeof();

    private final Arena arena = Arena.ofAuto();
    private final MemorySegment requests = ibv_recv_wr.allocateArray(SLOTS, arena);
    private final MemorySegment badRequest = arena.allocate(Long.BYTES, Long.BYTES);
    private final DataPath verbs;
    private final long queuePair;
    private final UnsafeBuffer messages;
    private long posted;
    private long arrived;
    private long delivered;

    ReceiveQueue(DataPath verbs, QueuePair queuePair, Region buffers, int key) {
        this.verbs = verbs;
        this.queuePair = queuePair.address();
        messages = new UnsafeBuffer(buffers.address(), SLOTS * SLOT_BYTES);
        MemorySegment targets = ibv_sge.allocateArray(SLOTS, arena);
        for (int slot = 0; slot < SLOTS; slot++) {
            MemorySegment target = ibv_sge.asSlice(targets, slot);
            ibv_sge.addr(target, buffers.address() + (long) slot * SLOT_BYTES);
            ibv_sge.length(target, Channel.MESSAGE_BYTES);
            ibv_sge.lkey(target, key);
            MemorySegment request = ibv_recv_wr.asSlice(requests, slot);
            ibv_recv_wr.wr_id(request, REQUEST_ID);
            ibv_recv_wr.sg_list(request, target);
            ibv_recv_wr.num_sge(request, 1);
            if ((slot + 1) % CHAIN != 0) {
                ibv_recv_wr.next(request, ibv_recv_wr.asSlice(requests, slot + 1));
            }
        }
    }

    /** Posts every chain that is free. Returns an error number, or 0. */
    int refill() {
        for (; posted + CHAIN <= delivered + SLOTS; posted += CHAIN) {
            long chain = requests.address() + slot(posted) * REQUEST_BYTES;
            int error = verbs.postReceive(queuePair, chain, badRequest.address());
            if (error != 0) {
                return error;
            }
        }
        return 0;
    }

    void onArrival() {
        arrived++;
    }

    boolean hasMessages() {
        return delivered < arrived;
    }

    /** Hands over a chain's worth of messages at most. Returns how many. */
    int deliver(int peer, Receiver receiver) {
        int count = 0;
        for (; count < CHAIN && hasMessages(); count++) {
            receiver.onMessage(peer, messages, slot(delivered++) * SLOT_BYTES);
        }
        return count;
    }

    /** Forgets the messages that were not delivered. */
    void discard() {
        delivered = arrived;
    }

    private static int slot(long count) {
        return (int) count & (SLOTS - 1);
    }
}
