package dev.interlock.bench;

import dev.interlock.api.Counter;
import java.util.Arrays;

/** How far every node's counters moved during a measurement. */
final class Counts {
    private static final Counter[] COUNTERS = Counter.values();

    private final Rig rig;
    private final long[][] byCounterAndNode;

    Counts(Rig rig) {
        this.rig = rig;
        byCounterAndNode = new long[COUNTERS.length][rig.wires.length + 1];
    }

    void start() {
        for (long[] byNode : byCounterAndNode) {
            Arrays.fill(byNode, 0);
        }
        addReadings(-1);
    }

    void stop() {
        addReadings(1);
    }

    /** Throws unless a node counted at least so many. */
    void require(int nodeId, Counter counter, long least) {
        check(byCounterAndNode[Gauges.of(counter)][nodeId - 1], least, counter + " on node " + nodeId);
    }

    /** Throws unless all nodes together counted at least so many. */
    void require(Counter counter, long least) {
        check(Arrays.stream(byCounterAndNode[Gauges.of(counter)]).sum(), least, counter.toString());
    }

    private void addReadings(int sign) {
        for (int gauge = 0; gauge < COUNTERS.length; gauge++) {
            for (int node = 0; node < byCounterAndNode[gauge].length; node++) {
                byCounterAndNode[gauge][node] += sign * rig.read(node + 1, gauge);
            }
        }
    }

    private static void check(long counted, long least, String what) {
        if (counted < least) {
            throw new IllegalStateException(
                    "the case missed its path: %s rose by %,d, not by %,d or more".formatted(what, counted, least));
        }
    }
}
