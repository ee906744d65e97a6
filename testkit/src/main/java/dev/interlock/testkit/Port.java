package dev.interlock.testkit;

import static dev.interlock.engine.spi.Channel.MESSAGE_BYTES;
import static dev.interlock.engine.spi.FramePool.FRAME_BYTES;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.interlock.engine.spi.Channel;
import dev.interlock.engine.spi.Endpoint;
import dev.interlock.engine.spi.Receiver;
import dev.interlock.shm.Hash;
import dev.interlock.shm.Socket;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicLong;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * One end of a channel under test. It sends numbered messages and blocks, and throws {@link AssertionError} unless each
 * that arrives is the next one, and right in every byte. It allocates nothing while all is well.
 */
public final class Port implements Receiver {
    /** How many blocks may be on their way at once. */
    private static final int WINDOW = 16;

    /** The peers that a station has frames for. */
    private static final int PEERS = 3;

    /** The size of a station's pool: a window of sources and a window of targets for each peer. */
    public static final int FRAMES = PEERS * 2 * WINDOW;

    private static final int HAS_BLOCK = 0;

    private final Station station;
    private final int self;
    private final int peer;
    private final Socket socket;
    private final Channel channel;
    private final MemorySegment frames;
    private final UnsafeBuffer message = new UnsafeBuffer(new byte[MESSAGE_BYTES]);
    private final AtomicLong blocksReceived = new AtomicLong();
    private Port far = this;
    private long sent;
    private long blocksAccepted;
    private long received;

    private Port(Station station, int self, int peer, Socket socket, Channel channel) {
        this.station = station;
        this.self = self;
        this.peer = peer;
        this.socket = socket;
        this.channel = station.own(channel);
        frames = station.frames().region().segment();
    }

    /** Joins two stations, whose indexes are from 0 to 2, and returns the near one's end. */
    public static Port connect(Station near, int nearIndex, Station far, int farIndex, Station.Sockets sockets) {
        Endpoint nearEnd = near.open(farIndex, sockets.near());
        Endpoint farEnd = far.open(nearIndex, sockets.far());
        byte[] nearAddress = nearEnd.address();
        byte[] farAddress = farEnd.address();
        Port port = new Port(near, nearIndex, farIndex, sockets.near(), nearEnd.connect(farAddress));
        port.far = new Port(far, farIndex, nearIndex, sockets.far(), farEnd.connect(nearAddress));
        port.far.far = port;
        nearEnd.close();
        farEnd.close();
        return port;
    }

    /** The other end. */
    public Port far() {
        return far;
    }

    /** The station at this end. */
    public Station station() {
        return station;
    }

    /** The channel under test. */
    public Channel channel() {
        return channel;
    }

    /** The socket under the channel. */
    public Socket socket() {
        return socket;
    }

    /** How many messages the channel has accepted, with or without a block. */
    public long sent() {
        return sent;
    }

    /** How many messages have arrived. */
    public long received() {
        return received;
    }

    /** Offers the next message to the channel. */
    public boolean send() {
        return count(channel.send(nextMessage(false)));
    }

    /** Offers the next message with a block. It reuses a source frame as soon as the channel says that it may. */
    public boolean sendBlock() {
        if (blocksAccepted - Math.min(channel.blocksSent(), far.blocksReceived.get()) >= WINDOW) {
            return false;
        }
        int source = frame(peer, blocksAccepted);
        long start = station.frames().offset(source);
        for (int at = 0; at < FRAME_BYTES; at += Long.BYTES) {
            frames.set(JAVA_LONG, start + at, word(self, sent, at));
        }
        boolean accepted = channel.sendBlock(nextMessage(true), source, WINDOW + frame(self, blocksAccepted));
        blocksAccepted += accepted ? 1 : 0;
        return count(accepted);
    }

    /** Flushes and polls once. */
    public int work() {
        channel.flush();
        return channel.poll(this);
    }

    /** Closes the channel, then its socket, as a lane does. */
    public void close() {
        channel.close();
        socket.close();
    }

    @Override
    public void onMessage(int from, DirectBuffer buffer, int offset) {
        require(from == peer, "names the wrong peer");
        for (int at = Long.BYTES; at < MESSAGE_BYTES; at += Long.BYTES) {
            require(buffer.getLong(offset + at) == word(peer, received, at), "is missing, late or damaged");
        }
        if (buffer.getLong(offset + HAS_BLOCK) != 0) {
            long start = station.frames().offset(nextTarget());
            // From the end, which is the likelier to be late.
            for (int at = FRAME_BYTES - Long.BYTES; at >= 0; at -= Long.BYTES) {
                require(frames.get(JAVA_LONG, start + at) == word(peer, received, at), "came before its whole block");
            }
            blocksReceived.incrementAndGet();
        }
        received++;
    }

    @Override
    public boolean isOffered(int frame) {
        return frame >= WINDOW + frame(peer, 0) && frame < 2 * WINDOW + frame(peer, 0);
    }

    private int nextTarget() {
        return WINDOW + frame(peer, blocksReceived.get());
    }

    private DirectBuffer nextMessage(boolean hasBlock) {
        message.putLong(HAS_BLOCK, hasBlock ? -1 : 0);
        for (int at = Long.BYTES; at < MESSAGE_BYTES; at += Long.BYTES) {
            message.putLong(at, word(self, sent, at));
        }
        return message;
    }

    private boolean count(boolean accepted) {
        // The channel must have taken its own copy.
        message.setMemory(0, MESSAGE_BYTES, (byte) 0);
        sent += accepted ? 1 : 0;
        return accepted;
    }

    private void require(boolean condition, String fault) {
        if (!condition) {
            throw new AssertionError("message " + received + " from peer " + peer + " " + fault);
        }
    }

    private static int frame(int index, long block) {
        return index * 2 * WINDOW + (int) (block % WINDOW);
    }

    private static long word(int sender, long number, int at) {
        return Hash.of(number, (long) sender * FRAME_BYTES + at);
    }
}
