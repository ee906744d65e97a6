package dev.interlock.testkit.simulation;

import dev.interlock.engine.spi.FramePool;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** The links between all nodes, and the frame pools that they read and write. */
final class Fabric implements AutoCloseable {
    final Timeline timeline;
    final int nodes;
    long refusedSends;

    private final int lanes;
    private final List<FramePool> pools;
    private final List<Link> links = new ArrayList<>();
    private final List<Tap> taps = new ArrayList<>();

    Fabric(Shape shape, Timeline timeline, RandomGenerator random) {
        this.timeline = timeline;
        nodes = shape.nodeIds.size();
        lanes = shape.lanes;
        pools = Stream.generate(() -> FramePool.allocate(shape.frames * lanes))
                .limit(nodes)
                .toList();
        for (int from = 0; from < nodes; from++) {
            for (int to = 0; to < nodes; to++) {
                for (int lane = 0; lane < lanes; lane++) {
                    int capacity = shape.channelCapacity - random.nextInt(Math.ceilDiv(shape.channelCapacity, 2));
                    links.add(new Link(this, from, to, lane, capacity, new Delays(random)));
                }
            }
        }
    }

    Link link(int from, int to, int lane) {
        return links.get((from * nodes + to) * lanes + lane);
    }

    boolean hasHeldLink() {
        return links.stream().anyMatch(Link::isHeld);
    }

    FramePool frames(int node) {
        return pools.get(node);
    }

    void tap(Tap tap) {
        taps.add(tap);
    }

    boolean passes(Message message) {
        for (Tap tap : taps) {
            if (!tap.passes(message)) {
                return false;
            }
        }
        return true;
    }

    @Override
    public void close() {
        pools.forEach(pool -> pool.region().close());
    }
}
