package dev.interlock.node.mesh;

import dev.interlock.engine.spi.Channel;
import dev.interlock.node.TransportChoice;
import java.util.concurrent.atomic.AtomicBoolean;
import org.agrona.CloseHelper;

/** One lane's channel to one peer, with the connection that it was agreed on. Closing it twice is harmless. */
final class Link implements AutoCloseable {
    private final Connection connection;
    private final Channel channel;
    private final TransportChoice transport;
    private final String reason;
    private final AtomicBoolean closed = new AtomicBoolean();

    Link(Connection connection, Channel channel, TransportChoice transport, String reason) {
        this.connection = connection;
        this.channel = channel;
        this.transport = transport;
        this.reason = reason;
    }

    Connection connection() {
        return connection;
    }

    Channel channel() {
        return channel;
    }

    TransportChoice transport() {
        return transport;
    }

    /** Why no better transport was chosen. */
    String reason() {
        return reason;
    }

    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            CloseHelper.closeAll(channel, connection.socket());
        }
    }
}
