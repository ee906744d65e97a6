package dev.interlock.engine.core;

import java.util.concurrent.atomic.AtomicLong;

/** A node's Lamport clock, which every message carries: {@code | epoch: 19 | ticks: 44 |}. */
public final class Scn {
    private static final int TICK_BITS = 44;

    private final AtomicLong value;

    public Scn(int epoch) {
        value = new AtomicLong((long) epoch << TICK_BITS);
    }

    public long current() {
        return value.get();
    }

    /** A value greater than any that this node has given or seen. */
    public long tick() {
        return value.incrementAndGet();
    }

    /** Catches up with a peer. */
    public void observe(long scn) {
        if (scn > value.get()) {
            value.accumulateAndGet(scn, Math::max);
        }
    }
}
