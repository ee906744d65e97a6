package dev.interlock.testkit.simulation;

import java.util.Comparator;
import java.util.PriorityQueue;

/** The simulated time, and what is due to happen in it. */
final class Timeline {
    private static final long START_NS = 1_000_000_000_000L;

    private record Event(long dueNs, long serial, Runnable action) {}

    private final PriorityQueue<Event> events =
            new PriorityQueue<>(Comparator.comparingLong(Event::dueNs).thenComparingLong(Event::serial));
    private long nowNs = START_NS;
    private long serial;

    long nowNs() {
        return nowNs;
    }

    void at(long dueNs, Runnable action) {
        events.add(new Event(dueNs, serial++, action));
    }

    boolean isEmpty() {
        return events.isEmpty();
    }

    void advance(long ns) {
        nowNs += ns;
        while (!events.isEmpty() && events.element().dueNs() <= nowNs) {
            events.remove().action().run();
        }
    }

    void advanceToNextEvent() {
        advance(Math.max(0, events.element().dueNs() - nowNs));
    }
}
