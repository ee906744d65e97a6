package dev.interlock.shm;

import dev.interlock.ffm.libc.LibC;
import dev.interlock.ffm.libc.epoll_event;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandle;
import java.nio.ByteBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/** One epoll set, whose members carry an int. Once it is closed, its calls do nothing. None of them allocates. */
final class Epoll implements AutoCloseable {
    private static final SystemCall CREATE =
            new SystemCall(LibC.epoll_create1$address(), LibC.epoll_create1$descriptor());
    private static final MethodHandle CONTROL = Native.link(LibC.epoll_ctl$address(), LibC.epoll_ctl$descriptor());
    private static final MethodHandle WAIT = Native.link(LibC.epoll_wait$address(), LibC.epoll_wait$descriptor());
    private static final int EVENT_BYTES = (int) epoll_event.sizeof();
    private static final int EVENTS = (int) epoll_event.events$offset();
    private static final int DATA = (int) epoll_event.data$offset();
    private static final int MAX_READY = 256;
    private static final long NS_PER_MS = 1_000_000;

    static {
        Native.rehearse(() -> epollWait(Native.NO_DESCRIPTOR, 0, 0));
        Native.rehearse(() -> epollControl(Native.NO_DESCRIPTOR, 0, 0, 0));
    }

    private final Descriptor descriptor;
    private final UnsafeBuffer change = new UnsafeBuffer(ByteBuffer.allocateDirect(EVENT_BYTES));
    private final UnsafeBuffer ready = new UnsafeBuffer(ByteBuffer.allocateDirect(MAX_READY * EVENT_BYTES));

    Epoll() throws IOException {
        descriptor = new Descriptor(CREATE.call("can't create an epoll set", LibC.EPOLL_CLOEXEC()));
    }

    /** A time-out as poll and epoll take it: rounded up, with -1 for {@link Long#MAX_VALUE}. */
    static int timeoutMs(long timeoutNs) {
        return timeoutNs == Long.MAX_VALUE ? -1 : Math.clamp(Math.ceilDiv(timeoutNs, NS_PER_MS), 0, Integer.MAX_VALUE);
    }

    int descriptor() {
        return descriptor.number();
    }

    void add(int member, int id) {
        control(LibC.EPOLL_CTL_ADD(), member, id, LibC.EPOLLIN());
    }

    void reportInput(int member, int id, boolean wanted) {
        control(LibC.EPOLL_CTL_MOD(), member, id, wanted ? LibC.EPOLLIN() : 0);
    }

    void remove(int member) {
        control(LibC.EPOLL_CTL_DEL(), member, 0, 0);
    }

    /** How many members are ready, or -1 if a signal came first. One thread waits at a time. */
    int await(long timeoutNs) {
        if (!descriptor.enter()) {
            return 0;
        }
        try {
            return epollWait(descriptor(), ready.addressOffset(), timeoutMs(timeoutNs));
        } finally {
            descriptor.leave();
        }
    }

    /** The id of one of the members that {@link #await} counted. */
    int readyId(int index) {
        return ready.getInt(index * EVENT_BYTES + DATA);
    }

    @Override
    public void close() {
        descriptor.close();
    }

    private synchronized void control(int operation, int member, int id, int events) {
        if (!descriptor.enter()) {
            return;
        }
        change.putInt(EVENTS, events);
        change.putInt(DATA, id);
        int result;
        try {
            result = epollControl(descriptor(), operation, member, change.addressOffset());
        } finally {
            descriptor.leave();
        }
        // A member that was closed has left by itself.
        if (result < 0 && operation != LibC.EPOLL_CTL_DEL()) {
            String reason = Errno.describe(Errno.hint());
            throw new UncheckedIOException(new IOException("can't watch descriptor " + member + ": " + reason));
        }
    }

    private static int epollWait(int epoll, long events, int timeoutMs) {
        try {
            return (int) WAIT.invokeExact(epoll, events, MAX_READY, timeoutMs);
        } catch (Throwable thrown) {
            throw Native.unexpected(thrown);
        }
    }

    private static int epollControl(int epoll, int operation, int member, long event) {
        try {
            return (int) CONTROL.invokeExact(epoll, operation, member, event);
        } catch (Throwable thrown) {
            throw Native.unexpected(thrown);
        }
    }
}
