package dev.interlock.testkit.simulation;

import static dev.interlock.api.LockMode.ACCESS_EXCLUSIVE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.interlock.api.BlockWriter;
import dev.interlock.api.InterlockException;
import dev.interlock.api.Resource;
import dev.interlock.testkit.simulation.Actor.State;
import org.junit.jupiter.api.AfterEach;

/** What scripted tests share. Each of its steps settles the cluster. */
abstract class Script {
    static final int NODES = 3;

    SimulatedCluster cluster;

    void start(Shape shape) {
        cluster = new SimulatedCluster(shape, 1);
    }

    @AfterEach
    void stop() {
        cluster.close();
    }

    Actor on(int node) {
        return new Actor(cluster, node);
    }

    Resource resourceOf(int master) {
        return cluster.resourcesMasteredBy(master).findFirst().orElseThrow();
    }

    /** The number of a block that a node masters, and that doesn't exist until it is created. */
    long blockOf(int master, int nth) {
        return cluster.blocksMasteredBy(master, Actor.FILE)
                .skip(nth)
                .findFirst()
                .orElseThrow();
    }

    /** Leaves a node holding a new block in X, unpinned. */
    long create(int node, long block, long firstNumber) {
        Actor creator = on(node);
        BlockWriter writer = creator.create(block);
        granted(creator);
        writer.putLong(0, firstNumber);
        creator.session.close();
        cluster.settle();
        return block;
    }

    long readOn(int node, long block) {
        return granted(on(node).read(block)).seen;
    }

    Actor granted(Actor actor) {
        return settled(actor, State.GRANTED);
    }

    Actor waiting(Actor actor) {
        return settled(actor, State.WAITING);
    }

    Actor refused(Actor actor) {
        return settled(actor, State.REFUSED);
    }

    InterlockException failureOf(Actor actor) {
        return settled(actor, State.FAILED).failure;
    }

    void assertFree(Resource resource) {
        for (int node = 0; node < cluster.size(); node++) {
            granted(on(node).tryLock(resource, ACCESS_EXCLUSIVE)).session.close();
        }
    }

    private Actor settled(Actor actor, State state) {
        cluster.settle();
        assertThat(actor.state)
                .as("%s, with failure %s", actor.session, actor.failure)
                .isEqualTo(state);
        return actor;
    }
}
