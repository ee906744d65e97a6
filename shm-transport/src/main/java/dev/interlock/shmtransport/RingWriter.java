package dev.interlock.shmtransport;

import static dev.interlock.engine.spi.Channel.MESSAGE_BYTES;

import dev.interlock.shm.Region;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * Writes a {@link Ring} in batches. The first message of a batch is held back and published last. The reader can't pass
 * it, so the others need only plain stores, and a batch costs one atomic operation.
 */
final class RingWriter implements AutoCloseable {
    private final Region region;
    private final UnsafeBuffer ring;
    private final UnsafeBuffer first = new UnsafeBuffer(new byte[MESSAGE_BYTES]);
    private long written;
    private long published;
    private long limit = Ring.SLOTS;

    RingWriter(Region region) {
        this.region = region;
        ring = new UnsafeBuffer(region.address(), Ring.BYTES);
    }

    boolean hasRoom() {
        if (written >= limit) {
            // Pairs with the reader's release of its progress.
            limit = ring.getLongAcquire(Ring.PROGRESS) + Ring.SLOTS;
        }
        return written < limit;
    }

    /** Adds a message to the batch. There must be room. */
    void write(DirectBuffer message) {
        if (written++ == published) {
            copy(message, first, 0);
        } else {
            int slot = Ring.slot(written);
            copy(message, ring, slot);
            ring.putLong(slot + Ring.STAMP, written);
        }
    }

    /** Shows the reader the batch, and all else that was stored before. Returns whether the reader must be woken. */
    boolean publish() {
        if (written == published) {
            return false;
        }
        long number = published + 1;
        published = written;
        int slot = Ring.slot(number);
        copy(first, ring, slot);
        // Pairs with the reader's acquiring load of the stamp, and with its swap to arm.
        return ring.getAndSetLong(slot + Ring.STAMP, number) == Ring.ARMED;
    }

    @Override
    public void close() {
        region.close();
    }

    private static void copy(DirectBuffer message, UnsafeBuffer to, int offset) {
        for (int at = 0; at < MESSAGE_BYTES; at += Long.BYTES) {
            to.putLong(offset + at, message.getLong(at));
        }
    }
}
