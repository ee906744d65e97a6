package dev.interlock.bench;

import dev.interlock.engine.spi.Channel;
import dev.interlock.engine.spi.FramePool;
import dev.interlock.engine.spi.Network;
import dev.interlock.engine.spi.Receiver;
import java.nio.ByteBuffer;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/** One end of a bare channel. Messages that are in flight together must be alike, since only the last is kept. */
final class Wire implements Receiver {
    private static final int VERB = 0;
    private static final int VALUE = 8;
    private static final Verb[] VERBS = Verb.values();

    /** What the driver asks. Each request gets one answer, with the same verb. */
    enum Verb {
        /** Just answer. */
        ECHO,
        /** Answer with the frame that the value names, into the driver's frame of that number. */
        BLOCK,
        /** Spin on the wire from now on, for a round of the baseline. */
        BASELINE,
        /** Wait as {@link Case#idle} does from now on. */
        CASE,
        /** Answer with what {@link Case#serve} makes of the value. */
        SERVE,
        /** Answer with a reading from {@link Gauges}. */
        GAUGE
    }

    private final Network network;
    private final Channel channel;
    private final FramePool frames;
    private final UnsafeBuffer output = new UnsafeBuffer(ByteBuffer.allocateDirect(Channel.MESSAGE_BYTES));
    private int unread;
    private int verb;
    private long value;

    Wire(Network network, int peer, FramePool frames) {
        this.network = network;
        this.channel = network.channel(peer);
        this.frames = frames;
    }

    /** Asks, and spins until the answer comes. */
    long call(Verb request, long argument) {
        post(request, argument);
        while (!take()) {
            // No pause: a baseline is as fast as the channel can be.
        }
        return value;
    }

    /** Sends a message at once. */
    void post(Verb request, long argument) {
        send(request, argument);
        flush();
    }

    /** Leaves the core until a message comes, and returns its value. */
    long awaitAsleep() {
        while (!take()) {
            sleep();
        }
        return value;
    }

    void send(Verb request, long argument) {
        encode(request, argument);
        while (!channel.send(output)) {
            makeRoom();
        }
    }

    void sendBlock(int frame) {
        encode(Verb.BLOCK, frame);
        while (!channel.sendBlock(output, frame, frame)) {
            makeRoom();
        }
    }

    void flush() {
        while (!channel.flush()) {
            channel.poll(this);
        }
    }

    /** Takes one message, if any has come. */
    boolean take() {
        if (unread == 0 && channel.poll(this) == 0) {
            return false;
        }
        unread--;
        return true;
    }

    /** Whether more messages came along with the one that was taken. */
    boolean hasUnread() {
        return unread > 0;
    }

    Verb verb() {
        return VERBS[verb];
    }

    long value() {
        return value;
    }

    /** Leaves the core until a message may have come. */
    void sleep() {
        if (channel.arm()) {
            network.sleep(Long.MAX_VALUE);
        }
        channel.disarm();
    }

    @Override
    public void onMessage(int peer, DirectBuffer buffer, int offset) {
        verb = buffer.getInt(offset + VERB);
        value = buffer.getLong(offset + VALUE);
        unread++;
    }

    @Override
    public boolean isOffered(int frame) {
        return frame >= 0 && frame < frames.frames();
    }

    @SuppressWarnings("EnumOrdinal") // Both ends run the same build.
    private void encode(Verb request, long argument) {
        output.putInt(VERB, request.ordinal());
        output.putLong(VALUE, argument);
    }

    private void makeRoom() {
        channel.flush();
        channel.poll(this);
    }
}
