package dev.interlock.engine.locks;

import dev.interlock.shm.Hash;
import java.util.concurrent.TimeUnit;
import org.agrona.concurrent.EpochNanoClock;

/**
 * Remembers which resources keep being recalled, so that they aren't delegated for a while. It is a fixed table that
 * forgets on a collision, which can cost a message but never an outcome.
 */
final class RecallHistory {
    private static final int SLOTS = 16_384;
    private static final long FIRST_BAR_NS = TimeUnit.MILLISECONDS.toNanos(1);
    private static final long LONGEST_BAR_NS = TimeUnit.SECONDS.toNanos(1);

    private final EpochNanoClock clock;
    private final int[] tags = new int[SLOTS];
    private final long[] barNs = new long[SLOTS];
    private final long[] barredUntilNs = new long[SLOTS];

    RecallHistory(EpochNanoClock clock) {
        this.clock = clock;
    }

    /** The first recall is free. Each that follows soon doubles the bar. */
    void record(long high, long low) {
        long hash = Hash.of(high, low);
        int slot = slot(hash);
        long nowNs = clock.nanoTime();
        boolean repeated = tags[slot] == (int) hash && nowNs - barredUntilNs[slot] < LONGEST_BAR_NS;
        tags[slot] = (int) hash;
        barNs[slot] = repeated ? Math.clamp(2 * barNs[slot], FIRST_BAR_NS, LONGEST_BAR_NS) : 0;
        barredUntilNs[slot] = nowNs + barNs[slot];
    }

    boolean isBarred(long high, long low) {
        long hash = Hash.of(high, low);
        int slot = slot(hash);
        return tags[slot] == (int) hash && clock.nanoTime() < barredUntilNs[slot];
    }

    private static int slot(long hash) {
        return ((int) (hash >>> Integer.SIZE)) & (SLOTS - 1);
    }
}
