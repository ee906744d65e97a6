package dev.interlock.shmtransport;

import dev.interlock.engine.spi.Channel;
import dev.interlock.engine.spi.Endpoint;
import dev.interlock.engine.spi.Receiver;
import dev.interlock.engine.spi.TransportUnavailableException;
import dev.interlock.shm.Poller;
import dev.interlock.shm.Socket;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/** A process that sleeps, and answers each message with a block of {@link #FILL} in frame 1. */
final class BlockServer implements Receiver {
    static final byte FILL = 0x5A;

    private final Channel channel;

    private BlockServer(Channel channel) {
        this.channel = channel;
    }

    /** Takes a directory, a number of frames and a port to call on loopback. */
    public static void main(String[] arguments) throws IOException {
        InetSocketAddress address =
                new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(arguments[2]));
        try (ShmTransport transport = new ShmTransport(Path.of(arguments[0]), Integer.parseInt(arguments[1]));
                Socket socket = Socket.connect(address, late());
                Poller poller = new Poller()) {
            transport.frames().region().segment().fill(FILL);
            BlockServer server = new BlockServer(handshake(transport.open(0, socket, poller), socket));
            while (true) {
                if (server.channel.poll(server) == 0 && server.channel.arm()) {
                    poller.sleep(Long.MAX_VALUE);
                }
            }
        } catch (TransportUnavailableException e) {
            System.out.print(e.getMessage());
        }
    }

    static Channel handshake(Endpoint endpoint, Socket socket) throws IOException {
        socket.write(endpoint.address(), late());
        Channel channel = endpoint.connect(socket.read(endpoint.address().length, late()));
        socket.write(new byte[1], late());
        socket.read(1, late());
        return channel;
    }

    private static long late() {
        return System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
    }

    @Override
    public void onMessage(int peer, DirectBuffer buffer, int offset) {
        channel.sendBlock(new UnsafeBuffer(buffer, offset, Channel.MESSAGE_BYTES), 0, 1);
        channel.flush();
    }

    @Override
    public boolean isOffered(int frame) {
        return false;
    }
}
