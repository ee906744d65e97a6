package dev.interlock.testkit.simulation.soak;

import dev.interlock.api.Resource;
import dev.interlock.testkit.simulation.SimulatedCluster;
import dev.interlock.testkit.simulation.Tap;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/** One seed's run: sessions act at random on a cluster that is never given time to catch up, and checkers watch. */
final class Simulation {
    private static final int BURSTS = 4;
    private static final int ACTIONS_PER_BURST = 400;

    /** Far more than it takes every session to get its turn and let go. Nodes share the steps between two actions. */
    private static final int ACTIONS_TO_STARVE_PER_NODE = 200_000;

    private final World world;
    private final SimulatedCluster cluster;
    private final List<Client> clients = new ArrayList<>();

    private Simulation(World world) {
        this.world = world;
        cluster = world.cluster;
    }

    /** Runs a seed. If anything goes wrong, the error says how to run it again. */
    static Coverage run(long seed) {
        return run(seed, _ -> true);
    }

    /** Runs a seed with a tap on the network. */
    static Coverage run(long seed, Tap tap) {
        RandomGenerator random = new SplittableRandom(seed);
        Plan plan = new Plan(random);
        Coverage coverage = new Coverage();
        try (SimulatedCluster cluster = new SimulatedCluster(plan.shape, random.nextLong())) {
            cluster.tap(tap);
            cluster.tap(coverage);
            World world = new World(plan, cluster, random, coverage);
            try {
                new Simulation(world).run();
            } catch (RuntimeException | AssertionError e) {
                throw new AssertionError(
                        "seed %d failed; replay it with: ci/soak %d 1%n%s%n%s%s"
                                .formatted(seed, seed, e, plan, world.live),
                        e);
            }
            coverage.addCountersOf(cluster);
        }
        return coverage;
    }

    private void run() {
        for (int i = 0; i < world.plan.sessions; i++) {
            clients.add(new Client(world, world.random.nextInt(cluster.size())));
        }
        for (int burst = 0; burst < BURSTS; burst++) {
            for (int i = 0; i < ACTIONS_PER_BURST; i++) {
                act();
            }
            settle();
        }
        keepUpTheStream();
        clients.forEach(Client::close);
        List<Resource> resources = new ArrayList<>(world.plan.resources);
        resources.addAll(world.transactions.reversed().stream().limit(2).toList());
        Leftovers.check(cluster, world.plan, resources);
    }

    private void act() {
        int index = world.random.nextInt(clients.size());
        if (clients.get(index).isClosed()) {
            clients.set(index, new Client(world, clients.get(index).node));
        }
        clients.get(index).act();
        for (int steps = world.random.nextInt(2 * world.plan.pace); steps > 0; steps--) {
            cluster.step();
        }
    }

    private void settle() {
        world.isPaused = true;
        cluster.settle();
        world.tell(Checker::onSettled);
        world.isPaused = false;
    }

    /** Every request that is out must end, though the other sessions never let up. */
    private void keepUpTheStream() {
        int actions = 0;
        for (Call call : world.live.where(call -> !call.isHeld)) {
            while (call.equals(call.owner.outstanding())) {
                if (++actions > ACTIONS_TO_STARVE_PER_NODE * cluster.size()) {
                    throw new Violation(Simulation.class, call + ", and starves");
                }
                act();
            }
        }
    }
}
