package dev.interlock.testkit.simulation.soak;

import dev.interlock.api.BlockReader;
import dev.interlock.api.Resource;
import dev.interlock.testkit.simulation.SimulatedCluster;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/** What all the sessions of one run share. */
final class World {
    final Plan plan;
    final SimulatedCluster cluster;
    final RandomGenerator random;
    final LiveCalls live = new LiveCalls();

    /** The resources of the transactions that have been given ids. */
    final List<Resource> transactions = new ArrayList<>();

    /** Room for a copy of one block. */
    final byte[] page = new byte[BlockReader.BLOCK_BYTES];

    /** Whether the sessions start nothing, so that the cluster can settle. */
    boolean isPaused;

    private final List<Checker> checkers;

    World(Plan plan, SimulatedCluster cluster, RandomGenerator random, Coverage coverage) {
        this.plan = plan;
        this.cluster = cluster;
        this.random = random;
        checkers = List.of(
                live,
                coverage,
                new Exclusion(live),
                new Existence(),
                new FreshReads(),
                new FairRefusals(live),
                new TrueDeadlocks(live),
                new Progress(live),
                new RisingTokens(live),
                new BastDelivery(live),
                new DueOutcomes(plan));
    }

    void tell(Consumer<Checker> event) {
        checkers.forEach(event);
    }

    <T> T pick(List<T> choices) {
        return Plan.pick(random, choices);
    }

    boolean oneIn(int odds) {
        return random.nextInt(odds) == 0;
    }

    long drawTimeoutNs() {
        return random.nextLong(1, 3_000_000);
    }
}
