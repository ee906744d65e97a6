package dev.interlock.shm;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.interlock.ffm.libc.LibC;
import dev.interlock.ffm.libc.pollfd;
import dev.interlock.ffm.libc.sockaddr_in6;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InetSocketAddress;

/** The system calls that set a socket up, on its bare descriptor. */
final class SocketCalls {
    private static final SystemCall SOCKET = new SystemCall(LibC.socket$address(), LibC.socket$descriptor());
    private static final SystemCall BIND = new SystemCall(LibC.bind$address(), LibC.bind$descriptor());
    private static final SystemCall LISTEN = new SystemCall(LibC.listen$address(), LibC.listen$descriptor());
    private static final SystemCall ACCEPT = new SystemCall(LibC.accept4$address(), LibC.accept4$descriptor());
    private static final SystemCall CONNECT = new SystemCall(LibC.connect$address(), LibC.connect$descriptor());
    private static final SystemCall SOCKNAME =
            new SystemCall(LibC.getsockname$address(), LibC.getsockname$descriptor());
    private static final int FLAGS = LibC.SOCK_NONBLOCK() | LibC.SOCK_CLOEXEC();
    private static final int BACKLOG = 4096;
    private static final int KEEPALIVE_IDLE_SECONDS = 10;
    private static final int KEEPALIVE_INTERVAL_SECONDS = 2;
    private static final int KEEPALIVE_PROBES = 10;

    private SocketCalls() {}

    /** A socket with the options that all have. Those that a listener accepts inherit them. */
    static int open(InetSocketAddress address, String failure) throws IOException {
        int socket = SOCKET.call(failure, SocketAddresses.family(address), LibC.SOCK_STREAM() | FLAGS, 0);
        setOption(socket, LibC.IPPROTO_TCP(), LibC.TCP_NODELAY(), 1);
        // Lets a node listen again while its old connections linger, whichever end made them.
        setOption(socket, LibC.SOL_SOCKET(), LibC.SO_REUSEADDR(), 1);
        // A host that loses power closes nothing, so an idle connection has to ask.
        setOption(socket, LibC.SOL_SOCKET(), LibC.SO_KEEPALIVE(), 1);
        setOption(socket, LibC.IPPROTO_TCP(), LibC.TCP_KEEPIDLE(), KEEPALIVE_IDLE_SECONDS);
        setOption(socket, LibC.IPPROTO_TCP(), LibC.TCP_KEEPINTVL(), KEEPALIVE_INTERVAL_SECONDS);
        setOption(socket, LibC.IPPROTO_TCP(), LibC.TCP_KEEPCNT(), KEEPALIVE_PROBES);
        return socket;
    }

    static void bind(int socket, InetSocketAddress address, String failure) throws IOException {
        SystemCall.check(failure, withAddress(BIND, socket, address));
    }

    static void listen(int socket, String failure) throws IOException {
        LISTEN.call(failure, socket, BACKLOG);
    }

    /** The new descriptor, or the error number negated. Fills in {@code remote}. */
    static int accept(int listener, MemorySegment remote, Arena arena) {
        return ACCEPT.attempt(listener, remote, arena.allocateFrom(JAVA_INT, (int) remote.byteSize()), FLAGS);
    }

    static void connect(int socket, InetSocketAddress address, long deadlineNs, String failure) throws IOException {
        int result = withAddress(CONNECT, socket, address);
        if (result == -LibC.EINPROGRESS()) {
            result = awaitUntil(socket, LibC.POLLOUT(), deadlineNs) ? -pendingError(socket) : -LibC.ETIMEDOUT();
        }
        // TCP lets a socket meet itself, if nobody listens on a local port and the kernel picks that one as the source.
        boolean metItself = result == 0 && localAddress(socket).equals(address);
        SystemCall.check(failure, metItself ? -LibC.ECONNREFUSED() : result);
    }

    static InetSocketAddress localAddress(int socket) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment address = sockaddr_in6.allocate(arena);
            MemorySegment length = arena.allocateFrom(JAVA_INT, (int) address.byteSize());
            SOCKNAME.call("can't learn a socket's address", socket, address, length);
            return SocketAddresses.decode(address);
        }
    }

    /** Waits for an event or an error, and returns false at the deadline. */
    static boolean awaitUntil(int socket, int event, long deadlineNs) {
        for (long leftNs = deadlineNs - System.nanoTime(); leftNs > 0; leftNs = deadlineNs - System.nanoTime()) {
            if (await(socket, event, leftNs)) {
                return true;
            }
        }
        return false;
    }

    /** Waits for an event or an error. A signal ends the wait early. */
    static boolean await(int socket, int event, long timeoutNs) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment request = pollfd.allocate(arena);
            pollfd.fd(request, socket);
            pollfd.events(request, (short) event);
            return LibC.poll(request, 1, Epoll.timeoutMs(timeoutNs)) > 0;
        }
    }

    private static int withAddress(SystemCall call, int socket, InetSocketAddress address) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment encoded = SocketAddresses.encode(address, arena);
            return call.attempt(socket, encoded, (int) encoded.byteSize());
        }
    }

    private static void setOption(int socket, int level, int option, int value) {
        try (Arena arena = Arena.ofConfined()) {
            LibC.setsockopt(socket, level, option, arena.allocateFrom(JAVA_INT, value), Integer.BYTES);
        }
    }

    private static int pendingError(int socket) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment error = arena.allocate(JAVA_INT);
            MemorySegment length = arena.allocateFrom(JAVA_INT, Integer.BYTES);
            LibC.getsockopt(socket, LibC.SOL_SOCKET(), LibC.SO_ERROR(), error, length);
            return error.get(JAVA_INT, 0);
        }
    }
}
