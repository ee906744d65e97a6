package dev.interlock.testkit.simulation.soak;

import dev.interlock.api.LockMode;
import dev.interlock.api.Resource;
import dev.interlock.testkit.simulation.Shape;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a seed decides before its run starts: the cluster, what there is to lock and pin, and the sessions' habits. */
final class Plan {
    private static final int MAX_NODE_ID = 64;
    private static final int LARGE_CLUSTER_ODDS = 200;
    private static final int AMPLE_LOCKS = 1024;

    final Shape shape;
    final int sessions;
    final boolean cachesLocks;
    final boolean hasFewLocks;
    final boolean hasFewFrames;
    final List<Resource> resources;
    final List<Target> blocks;
    final List<LockMode> modes;

    /** Each action, as many times as its weight. */
    final List<Action> actions = new ArrayList<>();

    /** The cluster's steps for each step of some session. */
    final int pace;

    Plan(RandomGenerator random) {
        int nodes =
                random.nextInt(LARGE_CLUSTER_ODDS) == 0 ? random.nextInt(6, 25) : oneOf(random, 1, 2, 2, 3, 3, 3, 4, 5);
        int cachedLocks = oneOf(random, 0, 0, 1, 3, 64, 64);
        sessions = random.nextInt(2, 9) + nodes;
        cachesLocks = cachedLocks > 0;
        hasFewLocks = random.nextInt(6) == 0;
        resources = Stream.generate(() -> drawResource(random))
                .limit(oneOf(random, 1, 2, 3, 4, 6))
                .toList();
        long file = random.nextInt(1000);
        blocks = IntStream.range(0, oneOf(random, 1, 2, 4, 8))
                .mapToObj(block -> Target.block(file, block))
                .toList();
        hasFewFrames = blocks.size() > 1 && random.nextBoolean();
        shape = Shape.of(random.ints(1, MAX_NODE_ID + 1)
                        .distinct()
                        .limit(nodes)
                        .boxed()
                        .toList())
                .lanes(oneOf(random, 1, 1, 1, 2, 3))
                .callerRuns(random.nextBoolean())
                .cachedLocks(cachedLocks)
                .maxLocks(hasFewLocks ? random.nextInt(1, 6) : AMPLE_LOCKS)
                .frames(hasFewFrames ? random.nextInt(1, blocks.size()) : blocks.size())
                .channelCapacity(oneOf(random, 1, 3, 16, 64))
                .deadlockDelayNs(oneOf(random, 20_000, 200_000, 1_000_000));
        modes = random.nextBoolean()
                ? List.of(LockMode.values())
                : Stream.generate(() -> pick(random, List.of(LockMode.values())))
                        .limit(3)
                        .toList();
        pace = oneOf(random, 2, 6, 16);
        drawActions(random);
    }

    static <T> T pick(RandomGenerator random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    @Override
    public String toString() {
        return shape + ", " + sessions + " sessions";
    }

    /** Some runs are only about locks, and some mostly about blocks. */
    private void drawActions(RandomGenerator random) {
        int blockFactor = oneOf(random, 0, 0, 1, 1, 8);
        for (Action action : Action.values()) {
            int weight = action.drawWeight(random) * (action.isAboutBlocks() ? blockFactor : 1);
            actions.addAll(Collections.nCopies(weight, action));
        }
    }

    private static Resource drawResource(RandomGenerator random) {
        int key = random.nextInt(1_000_000);
        return switch (random.nextInt(8)) {
            case 0 -> Resource.relation(1, key).onThisNodeOnly();
            case 1 -> new Resource().setObject(1, 1, 1, key % 4);
            case 2, 3 -> Resource.advisory(key);
            default -> Resource.relation(1, key);
        };
    }

    private static int oneOf(RandomGenerator random, int... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
