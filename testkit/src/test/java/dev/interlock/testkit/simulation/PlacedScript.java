package dev.interlock.testkit.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each test with every placement of three roles on three nodes, with cached grants and caller-runs on and off. */
@ParameterizedClass
@MethodSource("placements")
abstract class PlacedScript extends Script {
    static final int FRAMES = 4;

    record Placement(int requester, int master, int holder, boolean caches, boolean callerRuns) {}

    @Parameter
    Placement placement;

    int requester;
    int master;
    int holder;

    static List<Placement> placements() {
        List<Placement> all = new ArrayList<>();
        for (int roles = 0; roles < NODES * NODES * NODES; roles++) {
            for (int options = 0; options < 4; options++) {
                all.add(new Placement(
                        roles % NODES, roles / NODES % NODES, roles / NODES / NODES, options < 2, options % 2 == 0));
            }
        }
        return all;
    }

    @BeforeEach
    void place() {
        requester = placement.requester();
        master = placement.master();
        holder = placement.holder();
        start(Shape.of(NODES)
                .frames(FRAMES)
                .cachedLocks(placement.caches() ? 64 : 0)
                .callerRuns(placement.callerRuns()));
    }

    /** A node that is neither the requester nor the holder. */
    int bystander() {
        return IntStream.range(0, NODES)
                .filter(node -> node != requester && node != holder)
                .findFirst()
                .orElseThrow();
    }

    /** Holds a link while something is done and the cluster settles. A node's link to itself holds nothing. */
    void whileHolding(int from, int to, Runnable steps) {
        cluster.link(from, to).hold();
        steps.run();
        cluster.settle();
        cluster.link(from, to).release();
    }
}
