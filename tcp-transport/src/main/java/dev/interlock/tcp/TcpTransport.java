package dev.interlock.tcp;

import dev.interlock.engine.spi.Channel;
import dev.interlock.engine.spi.Endpoint;
import dev.interlock.engine.spi.FramePool;
import dev.interlock.engine.spi.Transport;
import dev.interlock.engine.spi.TransportUnavailableException;
import dev.interlock.shm.Poller;
import dev.interlock.shm.Socket;
import java.nio.ByteBuffer;

/** Sends messages and blocks over the lane's own TCP connection. It works between any two nodes. */
public final class TcpTransport implements Transport {
    /** The name by which a user chooses it. */
    public static final String NAME = "tcp";

    private final FramePool frames;

    /** Sends from, and receives into, a pool that stays the caller's. */
    public TcpTransport(FramePool frames) {
        this.frames = frames;
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Endpoint open(int peer, Socket socket, Poller poller) {
        // The socket is the path already, so an address is just the size of the pool.
        return new Endpoint() {
            @Override
            public byte[] address() {
                return ByteBuffer.allocate(Integer.BYTES)
                        .putInt(frames.frames())
                        .array();
            }

            @Override
            public Channel connect(byte[] peerAddress) {
                int peerFrames = peerAddress.length == Integer.BYTES
                        ? ByteBuffer.wrap(peerAddress).getInt()
                        : -1;
                if (peerFrames < 0) {
                    throw new TransportUnavailableException("its TCP address is malformed");
                }
                return new TcpChannel(peer, socket, poller.streams(), frames, peerFrames);
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public void close() {}
}
