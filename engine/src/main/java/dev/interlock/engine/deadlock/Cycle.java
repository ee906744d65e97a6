package dev.interlock.engine.deadlock;

import java.util.List;

/**
 * Sessions that each wait for the next, the last for the first.
 *
 * @param waits the waits in order, starting with the youngest
 * @param queues for a soft cycle, the queues that undo it, each in its new order; none for a hard one
 */
record Cycle(List<Claim> waits, List<List<Claim>> queues) {
    boolean isHard() {
        return queues.isEmpty();
    }

    Claim blockerOf(int step) {
        return waits.get((step + 1) % waits.size());
    }
}
