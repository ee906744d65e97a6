package dev.interlock.engine.lms;

import dev.interlock.engine.spi.Channel;
import dev.interlock.shm.Region;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.MessageHandler;
import org.agrona.concurrent.UnsafeBuffer;
import org.agrona.concurrent.ringbuffer.ManyToOneRingBuffer;
import org.agrona.concurrent.ringbuffer.RingBufferDescriptor;

/** What this node's threads have left for a lane that they couldn't enter. Each command has a destination. */
final class Commands implements AutoCloseable {
    /** The destination of a command for the lane itself. Any other is a node, to which the lane passes it on. */
    static final int THIS_LANE = -1;

    private static final int RING_BYTES = 256 * 1024;
    private static final int BATCH = 256;
    private static final int FIRST_TYPE_ID = 1;

    private final Region region = Region.allocate(RING_BYTES + (long) RingBufferDescriptor.TRAILER_LENGTH);
    private final ManyToOneRingBuffer ring =
            new ManyToOneRingBuffer(new UnsafeBuffer(region.address(), (int) region.size()));

    static int destination(int typeId) {
        return typeId - FIRST_TYPE_ID + THIS_LANE;
    }

    /** Any thread may call this. It returns false if the ring is full. */
    boolean offer(int destination, DirectBuffer command) {
        return ring.write(destination - THIS_LANE + FIRST_TYPE_ID, command, 0, Channel.MESSAGE_BYTES);
    }

    int drain(MessageHandler handler) {
        return ring.read(handler, BATCH);
    }

    boolean isEmpty() {
        return isDrainedTo(end());
    }

    /** A position that is past every command offered so far. */
    long end() {
        return ring.producerPosition();
    }

    boolean isDrainedTo(long position) {
        return ring.consumerPosition() >= position;
    }

    @Override
    public void close() {
        region.close();
    }
}
