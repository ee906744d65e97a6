package dev.interlock.verbs;

import dev.interlock.ffm.verbs.Verbs;
import dev.interlock.ffm.verbs.ibv_context_ops;
import dev.interlock.shm.Native;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * The verbs that must not allocate. Most are inline functions in C and have no symbol, so this calls the driver's
 * function pointers as they do. Every pointer is a long.
 */
final class DataPath {
    // Polling and posting receives stay in user space. Soft-RoCE enters the kernel for the other two.
    private static final MethodHandle POLL = link(ibv_context_ops.poll_cq.descriptor(), Linker.Option.critical(false));
    private static final MethodHandle POST_RECEIVE =
            link(ibv_context_ops.post_recv.descriptor(), Linker.Option.critical(false));
    private static final MethodHandle POST_SEND = link(ibv_context_ops.post_send.descriptor());
    private static final MethodHandle REQUEST_EVENT = link(ibv_context_ops.req_notify_cq.descriptor());
    private static final MethodHandle GET_EVENT =
            Native.link(Verbs.ibv_get_cq_event$address(), Verbs.ibv_get_cq_event$descriptor());
    private static final MethodHandle ACKNOWLEDGE_EVENTS =
            Native.link(Verbs.ibv_ack_cq_events$address(), Verbs.ibv_ack_cq_events$descriptor());

    private final MemorySegment poll;
    private final MemorySegment postReceive;
    private final MemorySegment postSend;
    private final MemorySegment requestEvent;

    DataPath(Device device) {
        poll = ibv_context_ops.poll_cq(device.operations());
        postReceive = ibv_context_ops.post_recv(device.operations());
        postSend = ibv_context_ops.post_send(device.operations());
        requestEvent = ibv_context_ops.req_notify_cq(device.operations());
    }

    /** Returns the number of completions, or a negative number. */
    int poll(long queue, int limit, long completions) {
        try {
            return (int) POLL.invokeExact(poll, queue, limit, completions);
        } catch (Throwable thrown) {
            throw Native.unexpected(thrown);
        }
    }

    /** Returns an error number, or 0. */
    int postReceive(long queuePair, long requests, long badRequest) {
        try {
            return (int) POST_RECEIVE.invokeExact(postReceive, queuePair, requests, badRequest);
        } catch (Throwable thrown) {
            throw Native.unexpected(thrown);
        }
    }

    /** Returns an error number, or 0. */
    int postSend(long queuePair, long requests, long badRequest) {
        try {
            return (int) POST_SEND.invokeExact(postSend, queuePair, requests, badRequest);
        } catch (Throwable thrown) {
            throw Native.unexpected(thrown);
        }
    }

    /** Asks for one event, at the next completion of any kind. Returns an error number, or 0. */
    int requestEvent(long queue) {
        try {
            return (int) REQUEST_EVENT.invokeExact(requestEvent, queue, 0);
        } catch (Throwable thrown) {
            throw Native.unexpected(thrown);
        }
    }

    /** Takes and acknowledges an event, if there is one. {@code scratch} has room for two pointers. */
    boolean takeEvent(long eventChannel, long queue, long scratch) {
        try {
            boolean taken = (int) GET_EVENT.invokeExact(eventChannel, scratch, scratch + Long.BYTES) == 0;
            ACKNOWLEDGE_EVENTS.invokeExact(queue, taken ? 1 : 0);
            return taken;
        } catch (Throwable thrown) {
            throw Native.unexpected(thrown);
        }
    }

    private static MethodHandle link(FunctionDescriptor signature, Linker.Option... options) {
        return Linker.nativeLinker().downcallHandle(Native.withLongPointers(signature), options);
    }
}
