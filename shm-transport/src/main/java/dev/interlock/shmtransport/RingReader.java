package dev.interlock.shmtransport;

import dev.interlock.engine.spi.Receiver;
import dev.interlock.shm.SharedFile;
import org.agrona.concurrent.UnsafeBuffer;

/** Reads a {@link Ring}, in place. */
final class RingReader implements AutoCloseable {
    private static final int MOST_PER_READ = 64;

    /** The writer needs the reader's progress only once a lap, so that cache line seldom has to move. */
    private static final int PROGRESS_INTERVAL = Ring.SLOTS / 8;

    private final SharedFile file;
    private final UnsafeBuffer ring;
    private long next = 1;
    private boolean armed;

    RingReader(SharedFile file) {
        this.file = file;
        ring = new UnsafeBuffer(file.region().address(), Ring.BYTES);
    }

    int read(int peer, Receiver receiver) {
        int count = 0;
        while (count < MOST_PER_READ && ring.getLongAcquire(stampOf(next)) == next) {
            long number = next++;
            armed = false;
            receiver.onMessage(peer, ring, Ring.slot(number));
            if ((number & (PROGRESS_INTERVAL - 1)) == 0) {
                ring.putLongRelease(Ring.PROGRESS, number);
            }
            count++;
        }
        return count;
    }

    /** Asks the writer to ring for the next message, unless that is here already. */
    boolean arm() {
        long stamp = ring.getLongAcquire(stampOf(next));
        armed = stamp != next && ring.compareAndSetLong(stampOf(next), stamp, Ring.ARMED);
        return armed;
    }

    void disarm() {
        if (armed) {
            armed = false;
            if (!ring.compareAndSetLong(stampOf(next), Ring.ARMED, Ring.EMPTY)) {
                ring.putLongRelease(Ring.AWAKE, next);
            }
            // A caller now waits for one reply, then arms the slot after it. Owning that line early makes this cheap.
            ring.getAndAddLong(stampOf(next + 1), 0);
        }
    }

    @Override
    public void close() {
        file.close();
    }

    private static int stampOf(long number) {
        return Ring.slot(number) + Ring.STAMP;
    }
}
