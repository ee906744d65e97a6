package dev.interlock.shm;

import dev.interlock.ffm.libc.LibC;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandle;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * Where one thread sleeps until a descriptor has input or another thread wakes it. Other threads may add, mute and
 * remove watches meanwhile. Input ends every sleep for as long as it is unread. Only adding a watch allocates.
 */
public final class Poller implements AutoCloseable {
    private static final SystemCall EVENTFD = new SystemCall(LibC.eventfd$address(), LibC.eventfd$descriptor());
    private static final MethodHandle READ = Native.link(LibC.read$address(), LibC.read$descriptor());
    private static final MethodHandle WRITE = Native.link(LibC.write$address(), LibC.write$descriptor());
    private static final int ALARM = -1;

    static {
        Native.rehearse(() -> transfer(true, Native.NO_DESCRIPTOR, 0));
        Native.rehearse(() -> transfer(false, Native.NO_DESCRIPTOR, 0));
    }

    private final Epoll epoll;
    private final Descriptor alarm;
    private final Streams streams;
    private final List<Watch> watches = new CopyOnWriteArrayList<>();
    private final UnsafeBuffer one = new UnsafeBuffer(ByteBuffer.allocateDirect(Long.BYTES));
    private final UnsafeBuffer discarded = new UnsafeBuffer(ByteBuffer.allocateDirect(Long.BYTES));

    /** Throws {@link UncheckedIOException} if the process is out of descriptors. */
    public Poller() {
        try {
            epoll = new Epoll();
            alarm = new Descriptor(
                    EVENTFD.call("can't create an eventfd", 0, LibC.EFD_CLOEXEC() | LibC.EFD_NONBLOCK()));
            Epoll members = new Epoll();
            streams = new Streams(members, watch(members.descriptor()));
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
        one.putLong(0, 1);
        epoll.add(alarm.number(), ALARM);
    }

    /** Starts to watch a descriptor, unmuted. Close the watch before the descriptor. */
    public synchronized Watch watch(int descriptor) {
        Watch watch = new Watch(epoll, descriptor, watches.size());
        watches.add(watch);
        epoll.add(descriptor, watches.size() - 1);
        return watch;
    }

    /** The sockets that are muted and checked together. */
    public Streams streams() {
        return streams;
    }

    /** Sleeps for up to {@code timeoutNs}, rounded up to milliseconds, or with no limit for {@link Long#MAX_VALUE}. */
    public void sleep(long timeoutNs) {
        int count = epoll.await(timeoutNs);
        for (int index = 0; index < count; index++) {
            int id = epoll.readyId(index);
            if (id == ALARM) {
                useAlarm(false);
            } else {
                watches.get(id).fire();
            }
        }
    }

    /** Ends the current or the next {@link #sleep}. Any thread may call it, even during or after {@link #close}. */
    public void wake() {
        useAlarm(true);
    }

    /** Call it once nobody sleeps here any more. */
    @Override
    public void close() {
        alarm.close();
        streams.close();
        epoll.close();
    }

    private void useAlarm(boolean set) {
        if (!alarm.enter()) {
            return;
        }
        try {
            // Either can fail only if the alarm is in the wanted state already.
            transfer(set, alarm.number(), (set ? one : discarded).addressOffset());
        } finally {
            alarm.leave();
        }
    }

    private static void transfer(boolean write, int descriptor, long word) {
        try {
            long _ = write
                    ? (long) WRITE.invokeExact(descriptor, word, (long) Long.BYTES)
                    : (long) READ.invokeExact(descriptor, word, (long) Long.BYTES);
        } catch (Throwable thrown) {
            throw Native.unexpected(thrown);
        }
    }
}
