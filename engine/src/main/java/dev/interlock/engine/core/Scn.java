package dev.interlock.engine.core;

import java.util.concurrent.atomic.AtomicLong;

/** A node's Lamport clock, which every message carries: {@code | epoch: 19 | ticks: 44 |}. */
public final class Scn {
    private static final int TICK_BITS = 44;

    private final AtomicLong value;
    private final int epoch;

    public Scn(int epoch) {
        this.epoch = epoch;
        value = new AtomicLong((long) epoch << TICK_BITS);
    }

    public long current() {
        return value.get();
    }

    /** A value greater than any that this node has given or seen. */
    public long tick() {
        return value.incrementAndGet();
    }

    /** A tick that is also less than any of a later epoch. */
    public long fencingToken() {
        long token = tick();
        if (token >>> TICK_BITS != epoch) {
            throw new IllegalStateException("the cluster has used all 2^44 ticks of its epoch; restart it");
        }
        return token;
    }

    /** Catches up with a peer. */
    public void observe(long scn) {
        if (scn > value.get()) {
            value.accumulateAndGet(scn, Math::max);
        }
    }
}
