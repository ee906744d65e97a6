package dev.interlock.shmtransport;

import static dev.interlock.engine.spi.Channel.MESSAGE_BYTES;

import dev.interlock.engine.spi.Messages;
import dev.interlock.shm.Region;
import java.nio.ByteBuffer;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * Writes a {@link Ring} in batches. A batch gathers in this core's own memory, since any atomic operation between two
 * messages would wait for the first one's slot to come from the reader's core. Its first message is published last. The
 * reader can't pass that, so the others need only plain stores, and a batch costs one atomic operation.
 */
final class RingWriter implements AutoCloseable {
    private static final int BATCH = 64;
    private static final int PAUSES_BEFORE_RINGING = 64;
    private static final long NONE = 0;

    private final Region region;
    private final UnsafeBuffer ring;
    private final UnsafeBuffer batch = new UnsafeBuffer(ByteBuffer.allocateDirect(BATCH * MESSAGE_BYTES));
    private int gathered;
    private long published;
    private long limit = Ring.SLOTS;
    private long markedMessage = NONE;

    RingWriter(Region region) {
        this.region = region;
        ring = new UnsafeBuffer(region.address(), Ring.BYTES);
    }

    boolean hasRoom() {
        if (published + gathered >= limit) {
            // Pairs with the reader's release of its progress.
            limit = ring.getLongAcquire(Ring.PROGRESS) + Ring.SLOTS;
        }
        return published + gathered < limit;
    }

    /** Adds a message to the batch. There must be room. */
    void write(DirectBuffer message) {
        Messages.copy(message, 0, inBatch(gathered++));
        if (gathered == BATCH) {
            publishBatch();
        }
    }

    /** Shows the reader all messages, and all else that was stored before. Returns whether the reader must be woken. */
    boolean publish() {
        if (gathered > 0) {
            publishBatch();
        }
        long marked = markedMessage;
        markedMessage = NONE;
        return marked != NONE && !comesBackTo(marked);
    }

    @Override
    public void close() {
        region.close();
    }

    private void publishBatch() {
        long first = published + 1;
        for (int i = 1; i < gathered; i++) {
            ring.putLong(fillSlot(first + i, i) + Ring.STAMP, first + i);
        }
        // Pairs with the reader's acquiring load of the stamp, and with its swap to arm.
        if (ring.getAndSetLong(fillSlot(first, 0) + Ring.STAMP, first) == Ring.ARMED) {
            markedMessage = first;
        }
        published += gathered;
        gathered = 0;
    }

    /** A busy reader is armed only between two requests. Waiting a microsecond for it is cheaper than waking LMS. */
    private boolean comesBackTo(long message) {
        for (int i = 0; i < PAUSES_BEFORE_RINGING; i++) {
            if (ring.getLongAcquire(Ring.AWAKE) == message) {
                return true;
            }
            Thread.onSpinWait();
        }
        return false;
    }

    private int fillSlot(long number, int index) {
        int slot = Ring.slot(number);
        Messages.copy(inBatch(index), ring.addressOffset() + slot);
        return slot;
    }

    private long inBatch(int index) {
        return batch.addressOffset() + (long) index * MESSAGE_BYTES;
    }
}
