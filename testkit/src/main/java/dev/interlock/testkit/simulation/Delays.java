package dev.interlock.testkit.simulation;

import java.util.random.RandomGenerator;

/** How slow one link is. Links differ by orders of magnitude, so that one often overtakes another. */
final class Delays {
    private static final long FASTEST_NS = 2_000;
    private static final int DOUBLINGS = 8;
    private static final int HICCUP_ODDS = 40;
    private static final long HICCUP_NS = 2_000_000;

    private final RandomGenerator random;
    private final long usualNs;

    Delays(RandomGenerator random) {
        this.random = random;
        usualNs = FASTEST_NS << random.nextInt(DOUBLINGS);
    }

    long nextNs() {
        return random.nextLong(random.nextInt(HICCUP_ODDS) == 0 ? HICCUP_NS : usualNs);
    }

    /** How many of the messages that have arrived one poll takes. */
    int batchOf(int arrived) {
        return 1 + random.nextInt(arrived);
    }
}
