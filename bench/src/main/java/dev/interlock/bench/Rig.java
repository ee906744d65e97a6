package dev.interlock.bench;

import dev.interlock.api.EventQueue;
import dev.interlock.api.Node;
import dev.interlock.api.Resource;
import dev.interlock.bench.Wire.Verb;
import dev.interlock.bench.cluster.LocalCluster;
import dev.interlock.bench.cluster.Placement;
import dev.interlock.engine.spi.FramePool;
import dev.interlock.node.Config;
import dev.interlock.node.Interlock;
import dev.interlock.node.mesh.Mesh;
import dev.interlock.shm.Affinity;
import java.time.Duration;
import java.util.List;

/** What a case has to work with in one process: a node, and bare channels to the same peers. */
final class Rig {
    /** The id of the node that does the timing. */
    static final int DRIVER = 1;
    /** The id of the node that it works against. */
    static final int RESPONDER = 2;
    /** With a core for each node, this outlasts every gap within a round, even in an emulated guest. */
    static final Duration SPIN = Duration.ofMillis(5);

    private static final int CACHE_BLOCKS = 1024;
    private static final int POLLS_PER_TURN = 256;

    /** Whether each node has a core, and spins on it. Otherwise threads sleep, as they do by default. */
    final boolean pinned;

    final Config config;
    final Node node;
    final EventQueue events;
    final FramePool bareFrames;
    final Gauges gauges;
    /** On the driver, one to each other node in order; elsewhere, just the one to the driver. */
    final Wire[] wires;
    /** The first of the wires. */
    final Wire wire;

    private final Resource probe = new Resource();
    private long lastKey;

    Rig(Placement placement, CaseName name, boolean pinned) {
        this.pinned = pinned;
        Config.Builder settings = placement.config().cacheBlocks(CACHE_BLOCKS);
        if (pinned) {
            // The LMS thread inherits the core. An emulated process has its own from the start.
            if (LocalCluster.EMULATED_CORES == 0) {
                Affinity.pinTo(coreOf(placement.nodeId()));
            }
            settings.spin(SPIN);
        }
        name.adjust(settings);
        config = settings.build();
        node = Interlock.start(config);
        events = node.newEventQueue();
        gauges = new Gauges(node);

        Mesh mesh =
                Mesh.connect(placement.secondConfig().cacheBlocks(CACHE_BLOCKS).build());
        bareFrames = mesh.frames();
        wires = new Wire[isDriver() ? placement.nodes() - 1 : 1];
        for (int i = 0; i < wires.length; i++) {
            wires[i] = new Wire(mesh.networks().getFirst(), isDriver() ? i + 1 : 0, bareFrames);
        }
        wire = wires[0];
    }

    boolean isDriver() {
        return node.id() == DRIVER;
    }

    /** An advisory lock's key that a node masters, and that no earlier call gave. Every process gets the same series. */
    long newKey(int master) {
        do {
            lastKey++;
        } while (node.masterOf(probe.setAdvisory(lastKey)) != master);
        return lastKey;
    }

    /** The driver's reading of one node's gauge. */
    long read(int nodeId, int gauge) {
        return nodeId == DRIVER ? gauges.read(gauge) : wires[nodeId - RESPONDER].call(Verb.GAUGE, gauge);
    }

    /** The sum of a gauge over all nodes. */
    long total(int gauge) {
        long total = 0;
        for (int nodeId = DRIVER; nodeId <= DRIVER + wires.length; nodeId++) {
            total += read(nodeId, gauge);
        }
        return total;
    }

    /** Asks the responder for a step that needs this node's help, and returns its answer. */
    long callWhileServing(long step) {
        wire.post(Verb.SERVE, step);
        while (!wire.take()) {
            letNodeServe();
        }
        return wire.value();
    }

    /** Waits a moment for the wire. A pinned thread runs the lane itself, or it would fight the LMS for the core. */
    void letNodeServe() {
        if (!pinned) {
            wire.sleep();
            return;
        }
        for (int i = 0; i < POLLS_PER_TURN; i++) {
            events.poll(Events.NONE);
        }
    }

    private static int coreOf(int nodeId) {
        List<Integer> cores = Affinity.allowedCores();
        if (cores.size() < RESPONDER) {
            throw new IllegalStateException("this case needs a core for each of two nodes, and has only " + cores);
        }
        return cores.get(nodeId - 1);
    }
}
