package dev.interlock.engine.locks;

import dev.interlock.shm.Hash;

/**
 * How many leases a lane keeps. A stream of resources that never come back would fill any cache, and then each request
 * would miss the processor's caches a dozen times. So the budget starts small, grows when evicted resources are asked
 * for again, and shrinks slowly when they aren't. It watches a sample of the keys.
 */
final class LeaseBudget {
    private static final int SMALLEST = 2048;
    private static final int SAMPLE = 16;

    private final int smallest;
    private final int largest;
    private final int[] evictedTags;
    private int budget;

    LeaseBudget(int largest) {
        this.largest = largest;
        smallest = Math.min(SMALLEST, largest);
        evictedTags = new int[Integer.highestOneBit(4 * largest / SAMPLE + 1)];
        budget = smallest;
    }

    int get() {
        return budget;
    }

    void onEvicted(long high, long low) {
        long hash = Hash.of(high, low);
        if (isSampled(hash)) {
            evictedTags[slot(hash)] = (int) hash;
        }
    }

    void onLeased(long high, long low) {
        long hash = Hash.of(high, low);
        if (isSampled(hash)) {
            boolean cameBack = evictedTags[slot(hash)] == (int) hash;
            budget = Math.clamp(budget + (cameBack ? 2 * SAMPLE : -1), smallest, largest);
        }
    }

    private static boolean isSampled(long hash) {
        return ((hash >>> Integer.SIZE) & (SAMPLE - 1)) == 0;
    }

    private int slot(long hash) {
        return ((int) (hash >>> Integer.SIZE) / SAMPLE) & (evictedTags.length - 1);
    }
}
