package dev.interlock.testkit;

import dev.interlock.engine.spi.Endpoint;
import dev.interlock.engine.spi.FramePool;
import dev.interlock.engine.spi.Transport;
import dev.interlock.shm.Poller;
import dev.interlock.shm.Socket;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.agrona.CloseHelper;

/** A node reduced to what a transport meets: a frame pool and one lane's poller. It owns all that it is given. */
public final class Station implements AutoCloseable {
    private final Transport transport;
    private final FramePool frames;
    private final Poller poller = new Poller();
    private final Deque<AutoCloseable> owned = new ArrayDeque<>();

    /** Both ends of a TCP connection. */
    public record Sockets(Socket near, Socket far) implements AutoCloseable {
        /** Connects to a free port on one of this machine's addresses. */
        public static Sockets on(InetAddress address) {
            try (Socket listener = Socket.listen(new InetSocketAddress(address, 0))) {
                Socket near = Socket.connect(listener.localAddress(), System.nanoTime() + TimeUnit.MINUTES.toNanos(1));
                return new Sockets(near, Objects.requireNonNull(listener.accept()));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public void close() {
            near.close();
            far.close();
        }
    }

    /** Takes a transport, and the pool that it works on. */
    public Station(Transport transport, FramePool frames) {
        this.transport = transport;
        this.frames = frames;
    }

    /** The transport under test. */
    public Transport transport() {
        return transport;
    }

    /** The node's frames. */
    public FramePool frames() {
        return frames;
    }

    /** Where the node's lane sleeps. */
    public Poller poller() {
        return poller;
    }

    /** Opens an endpoint, and closes it and the socket with the station. */
    public Endpoint open(int peer, Socket socket) {
        return own(transport.open(peer, own(socket), poller));
    }

    /** Closes something with the station, before all that it owned earlier. */
    public <T extends AutoCloseable> T own(T resource) {
        owned.push(resource);
        return resource;
    }

    @Override
    public void close() {
        CloseHelper.closeAll(owned);
        CloseHelper.closeAll(poller, transport, frames.region());
    }
}
