package dev.interlock.verbs;

import dev.interlock.ffm.libc.LibC;
import dev.interlock.ffm.verbs.Verbs;
import dev.interlock.ffm.verbs.ibv_comp_channel;
import dev.interlock.ffm.verbs.ibv_wc;
import dev.interlock.shm.Native;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * The completions of one queue pair, in both directions, and a descriptor that becomes readable when one comes.
 *
 * <p>A request for an event can't be withdrawn, so exactly one is always outstanding: its event is still to come, or is
 * unread. While a thread polls, the event stays unread, and the device raises no more interrupts.
 */
final class CompletionQueue {
    static final int BATCH = 32;

    /** An overrun is fatal, and when a queue pair fails even its unsignalled requests complete. */
    private static final int CAPACITY = SendQueue.SLOTS + ReceiveQueue.SLOTS;

    private static final int STRIDE = (int) ibv_wc.sizeof();
    private static final int ID = (int) ibv_wc.wr_id$offset();
    private static final int STATUS = (int) ibv_wc.status$offset();
    private static final int LENGTH = (int) ibv_wc.byte_len$offset();
    private static final LibC.fcntl FCNTL = LibC.fcntl.makeInvoker(LibC.C_INT);

    private final MemorySegment memory = ibv_wc.allocateArray(BATCH, Arena.ofAuto());
    private final UnsafeBuffer batch = new UnsafeBuffer(memory.address(), BATCH * STRIDE);
    private final DataPath verbs;
    private final MemorySegment events;
    private final MemorySegment handle;
    private boolean eventLikely;

    CompletionQueue(Device device, DataPath verbs, Resources owner) {
        this.verbs = verbs;
        events = Setup.create(
                "a completion channel",
                Verbs.ibv_create_comp_channel$address(),
                Verbs.ibv_create_comp_channel$descriptor(),
                device.context());
        owner.onClose(() -> Verbs.ibv_destroy_comp_channel(events));
        FCNTL.apply(descriptor(), LibC.F_SETFL(), LibC.O_NONBLOCK());
        handle = Setup.create(
                "a completion queue",
                Verbs.ibv_create_cq$address(),
                Verbs.ibv_create_cq$descriptor(),
                device.context(),
                CAPACITY,
                MemorySegment.NULL,
                events,
                0);
        owner.onClose(() -> Verbs.ibv_destroy_cq(handle));
        Setup.check("ask for completion events", verbs.requestEvent(handle.address()));
        Native.rehearse(() -> verbs.requestEvent(handle.address()));
        Native.rehearse(() -> verbs.takeEvent(events.address(), handle.address(), memory.address()));
    }

    MemorySegment handle() {
        return handle;
    }

    int descriptor() {
        return ibv_comp_channel.fd(events);
    }

    /** Takes a batch, to be read by index. Returns its size, or a negative number. */
    int poll() {
        int count = verbs.poll(handle.address(), BATCH, memory.address());
        eventLikely |= count > 0;
        return count;
    }

    long id(int index) {
        return batch.getLong(index * STRIDE + ID);
    }

    int status(int index) {
        return batch.getInt(index * STRIDE + STATUS);
    }

    int length(int index) {
        return batch.getInt(index * STRIDE + LENGTH);
    }

    /** Makes the next {@link #renewEvent} look, in case a device has raised an event with no completion behind it. */
    void suspectEvent() {
        eventLikely = true;
    }

    /**
     * Replaces a spent request, and ends the current batch. With no completion since the last time, it makes no system
     * call. Poll afterwards: a completion that came first raises no event. Returns an error number, or 0.
     */
    int renewEvent() {
        if (!eventLikely || !verbs.takeEvent(events.address(), handle.address(), memory.address())) {
            return 0;
        }
        eventLikely = false;
        return verbs.requestEvent(handle.address());
    }
}
