package dev.interlock.engine.core;

import dev.interlock.api.Counter;
import java.util.concurrent.atomic.AtomicLongArray;

/** The counts of one lane or session. One thread writes at a time, and any may read. */
@SuppressWarnings("EnumOrdinal") // The index never leaves this class.
public final class Counters {
    private final AtomicLongArray counts = new AtomicLongArray(Counter.values().length);

    public void increment(Counter counter) {
        counts.setOpaque(counter.ordinal(), counts.getPlain(counter.ordinal()) + 1);
    }

    public long get(Counter counter) {
        return counts.get(counter.ordinal());
    }

    public void addAll(Counters other) {
        for (int i = 0; i < counts.length(); i++) {
            counts.addAndGet(i, other.counts.get(i));
        }
    }
}
