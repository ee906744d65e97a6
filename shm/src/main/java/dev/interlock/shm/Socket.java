package dev.interlock.shm;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.interlock.ffm.libc.LibC;
import dev.interlock.ffm.libc.sockaddr_in6;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A non-blocking TCP socket. Unlike NIO's, it has a descriptor to give to a {@link Poller}, and no interrupt closes it.
 *
 * <p>One thread may send while another receives, and any may close it, which ends their waits. Those are native waits,
 * so keep them off virtual threads. Deadlines are values of {@link System#nanoTime}.
 */
public final class Socket implements AutoCloseable {
    private static final MethodHandle SEND = Native.link(LibC.send$address(), LibC.send$descriptor());
    private static final MethodHandle RECV = Native.link(LibC.recv$address(), LibC.recv$descriptor());
    private static final String CLOSED_HERE = "the socket was closed";

    static {
        Native.rehearse(() -> send(Native.NO_DESCRIPTOR, 0, 0));
        Native.rehearse(() -> recv(Native.NO_DESCRIPTOR, 0, 0));
    }

    private final Descriptor descriptor;
    private final InetSocketAddress localAddress;
    private final @Nullable InetSocketAddress remoteAddress;

    private Socket(int number, @Nullable InetSocketAddress remoteAddress) throws IOException {
        descriptor = new Descriptor(number);
        localAddress = SocketCalls.localAddress(number);
        this.remoteAddress = remoteAddress;
    }

    /** Listens on one address. Port 0 takes a free one. */
    public static Socket listen(InetSocketAddress address) throws IOException {
        String failure = "can't listen on " + SocketAddresses.describe(address);
        int number = SocketCalls.open(address, failure);
        try {
            SocketCalls.bind(number, address, failure);
            SocketCalls.listen(number, failure);
            return new Socket(number, null);
        } catch (IOException e) {
            LibC.close(number);
            throw e;
        }
    }

    /** Connects from whichever local address the system chooses. */
    public static Socket connect(InetSocketAddress address, long deadlineNs) throws IOException {
        return connect(address, null, deadlineNs);
    }

    /** Connects from the local address {@code from}, if one is given. */
    public static Socket connect(InetSocketAddress address, @Nullable InetAddress from, long deadlineNs)
            throws IOException {
        String failure = "can't connect to " + SocketAddresses.describe(address);
        int number = SocketCalls.open(address, failure);
        try {
            if (from != null) {
                SocketCalls.bind(number, new InetSocketAddress(from, 0), failure + " from " + from.getHostAddress());
            }
            SocketCalls.connect(number, address, deadlineNs, failure);
            return new Socket(number, address);
        } catch (IOException e) {
            LibC.close(number);
            throw e;
        }
    }

    /** Waits for a connection to this listener, and returns null once the listener is closed. */
    public @Nullable Socket accept() throws IOException {
        if (!descriptor.enter()) {
            return null;
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment remote = sockaddr_in6.allocate(arena);
            while (true) {
                int result = SocketCalls.accept(descriptor(), remote, arena);
                if (result >= 0) {
                    return new Socket(result, SocketAddresses.decode(remote));
                }
                if (descriptor.isClosed()) {
                    return null;
                }
                if (!isTransient(-result) && result != -LibC.ECONNABORTED()) {
                    SystemCall.check("can't accept on " + SocketAddresses.describe(localAddress), result);
                }
                SocketCalls.await(descriptor(), LibC.POLLIN(), Long.MAX_VALUE);
            }
        } finally {
            descriptor.leave();
        }
    }

    /** Sends as many bytes as the kernel takes now, maybe none, and returns how many. It doesn't allocate. */
    public int send(long address, int length) throws IOException {
        long sent;
        enter();
        try {
            sent = send(descriptor(), address, length);
        } finally {
            descriptor.leave();
        }
        return sent >= 0 ? (int) sent : nothingOrThrow();
    }

    /**
     * Takes up to {@code length} bytes, at least 1, of what has arrived, and returns how many. It doesn't allocate.
     *
     * @throws EOFException if the peer has closed its end and nothing is left
     */
    public int receive(long address, int length) throws IOException {
        long received;
        enter();
        try {
            received = recv(descriptor(), address, length);
        } finally {
            descriptor.leave();
        }
        if (received == 0) {
            throw ended();
        }
        return received > 0 ? (int) received : nothingOrThrow();
    }

    /** Sends all the bytes, or throws {@link SocketTimeoutException} at the deadline. */
    public void write(byte[] bytes, long deadlineNs) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            long address = arena.allocateFrom(JAVA_BYTE, bytes).address();
            for (int done = 0; done < bytes.length; ) {
                int sent = send(address + done, bytes.length - done);
                if (sent == 0) {
                    await(LibC.POLLOUT(), deadlineNs);
                }
                done += sent;
            }
        }
    }

    /** Receives exactly {@code length} bytes, or throws {@link SocketTimeoutException} at the deadline. */
    public byte[] read(int length, long deadlineNs) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment bytes = arena.allocate(length);
            for (int done = 0; done < length; ) {
                int received = receive(bytes.address() + done, length - done);
                if (received == 0) {
                    await(LibC.POLLIN(), deadlineNs);
                }
                done += received;
            }
            return bytes.toArray(JAVA_BYTE);
        }
    }

    /** This end's address. */
    public InetSocketAddress localAddress() {
        return localAddress;
    }

    /** The other end's address. A listener has none. */
    public InetSocketAddress remoteAddress() {
        if (remoteAddress == null) {
            throw new IllegalStateException("a listener has no remote address");
        }
        return remoteAddress;
    }

    /** The file descriptor, valid until the socket is closed. */
    public int descriptor() {
        return descriptor.number();
    }

    @Override
    public void close() {
        descriptor.close(() -> LibC.shutdown(descriptor(), LibC.SHUT_RDWR()));
    }

    private void enter() throws IOException {
        if (!descriptor.enter()) {
            throw new IOException(CLOSED_HERE);
        }
    }

    private void await(int event, long deadlineNs) throws IOException {
        enter();
        try {
            if (!SocketCalls.awaitUntil(descriptor(), event, deadlineNs)) {
                throw new SocketTimeoutException("it did not answer in time");
            }
        } finally {
            descriptor.leave();
        }
    }

    /** Explains a failed send or receive. A real error that is missed here shows again in the next call. */
    private int nothingOrThrow() throws IOException {
        int error = Errno.hint();
        if (isTransient(error) || !hasHungUp()) {
            return 0;
        }
        // Which of these a close shows as depends only on what was in flight.
        throw error == LibC.ECONNRESET() || error == LibC.EPIPE() ? ended() : new IOException(Errno.describe(error));
    }

    /** Confirms an error, whose number is only a hint. */
    private boolean hasHungUp() throws IOException {
        enter();
        try {
            return SocketCalls.await(descriptor(), LibC.POLLRDHUP(), 0);
        } finally {
            descriptor.leave();
        }
    }

    private IOException ended() {
        return descriptor.isClosed() ? new IOException(CLOSED_HERE) : new EOFException("it closed the connection");
    }

    private static boolean isTransient(int error) {
        return error == LibC.EAGAIN() || error == LibC.EINTR();
    }

    private static long send(int socket, long address, long length) {
        try {
            return (long) SEND.invokeExact(socket, address, length, LibC.MSG_NOSIGNAL());
        } catch (Throwable thrown) {
            throw Native.unexpected(thrown);
        }
    }

    private static long recv(int socket, long address, long length) {
        try {
            return (long) RECV.invokeExact(socket, address, length, 0);
        } catch (Throwable thrown) {
            throw Native.unexpected(thrown);
        }
    }
}
