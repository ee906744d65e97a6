package dev.interlock.testkit.simulation;

import dev.interlock.api.Counter;
import dev.interlock.api.EventHandler;
import dev.interlock.api.Node;
import dev.interlock.api.NodeStoppedException;
import dev.interlock.api.Resource;
import dev.interlock.api.Session;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntSupplier;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Real engines on one thread, with a simulated clock and network. The same seed and calls give the same run.
 *
 * <p>Nodes are named by their index, from 0. Nothing moves but in {@link #step}, {@link #settle} and {@link #advance},
 * so sessions must keep to the non-blocking calls. If a node stops, those three throw its {@link NodeStoppedException},
 * once.
 */
public final class SimulatedCluster implements AutoCloseable {
    /** The mean time between two turns of one thread. */
    private static final long ROUND_NS = 50_000;

    private static final int STALL_ODDS = 100;
    private static final long LONGEST_STALL_NS = 2_000_000;

    /** Longer than LMD rests, and than any retry waits. */
    private static final long SILENCE_NS = 50_000_000;

    /** LMD looks again and again at a cycle that only a held release would undo. */
    private static final long PATIENCE_NS = 200_000_000;

    private static final int MAX_ROUNDS = 1_000_000;

    private final RandomGenerator random;
    private final Timeline timeline = new Timeline();
    private final Fabric fabric;
    private final List<SimulatedNode> nodes;
    private final IntSupplier[] threads;
    private final long[] stalledUntilNs;
    private final long deadlockDelayNs;

    public SimulatedCluster(Shape shape, long seed) {
        random = new SplittableRandom(seed);
        fabric = new Fabric(shape, timeline, random);
        nodes = IntStream.range(0, fabric.nodes)
                .mapToObj(node -> new SimulatedNode(shape, node, fabric))
                .toList();
        threads = nodes.stream().flatMap(node -> node.threads().stream()).toArray(IntSupplier[]::new);
        stalledUntilNs = new long[threads.length];
        deadlockDelayNs = shape.deadlockDelayNs;
    }

    public int size() {
        return nodes.size();
    }

    public Node node(int node) {
        return nodes.get(node).engine;
    }

    public long nowNs() {
        return timeline.nowNs();
    }

    /** Opens a session, whose events go to {@code handler} as the cluster runs. */
    public Session openSession(int node, EventHandler handler) {
        return nodes.get(node).open(handler);
    }

    /** Stands in for {@link Session#transactionId}, which blocks until a lane of the session's node has run. */
    public long transactionId(int node, Session session) {
        return nodes.get(node).transactionId(session);
    }

    /** Lets a little time pass, and runs one duty cycle of one lane, LMD or event loop. Each stalls now and then. */
    public void step() {
        timeline.advance(random.nextLong(2 * ROUND_NS / threads.length));
        int thread = random.nextInt(threads.length);
        if (random.nextInt(STALL_ODDS) == 0) {
            stalledUntilNs[thread] = nowNs() + random.nextLong(LONGEST_STALL_NS);
        } else if (nowNs() >= stalledUntilNs[thread]) {
            var _ = threads[thread].getAsInt();
        }
    }

    /**
     * Runs until nothing more can happen but through a held link or a request's time-out. Time passes as messages and
     * deadlock checks need, which is well under a second.
     */
    public void settle() {
        long startNs = nowNs();
        long silentNs = 0;
        for (int round = 0; round < MAX_ROUNDS; round++) {
            int work = runEveryThread();
            if (nowNs() - startNs > PATIENCE_NS && fabric.hasHeldLink()) {
                return;
            } else if (!timeline.isEmpty()) {
                silentNs = 0;
                timeline.advanceToNextEvent();
            } else if (work > 0) {
                silentNs = 0;
            } else if (silentNs > deadlockDelayNs + SILENCE_NS || isIdle()) {
                return;
            } else {
                long pauseNs = Math.max(ROUND_NS, silentNs);
                silentNs += pauseNs;
                timeline.advance(pauseNs);
            }
        }
        throw new AssertionError("the cluster never settles");
    }

    /** Jumps ahead in time, so that time-outs expire, and then settles. */
    public void advance(Duration time) {
        timeline.advance(time.toNanos());
        settle();
    }

    /** The first lane's link from one node to another. */
    public Link link(int from, int to) {
        return link(from, to, 0);
    }

    public Link link(int from, int to, int lane) {
        return fabric.link(from, to, lane);
    }

    /** Adds a tap after those that there are. */
    public void tap(Tap tap) {
        fabric.tap(tap);
    }

    /** A list that gets each message from now on, as it arrives. The caller may clear it. */
    public List<Message> log() {
        List<Message> log = new ArrayList<>();
        tap(log::add);
        return log;
    }

    /** Every advisory resource that a node masters, without end. */
    public Stream<Resource> resourcesMasteredBy(int node) {
        Node master = node(node);
        return LongStream.iterate(1, key -> key + 1)
                .mapToObj(Resource::advisory)
                .filter(resource -> master.masterOf(resource) == master.id());
    }

    /** The number of every block of a file that a node masters, without end. */
    public LongStream blocksMasteredBy(int node, long file) {
        Node master = node(node);
        return LongStream.iterate(0, block -> block + 1).filter(block -> master.masterOf(file, block) == master.id());
    }

    /** The sum of a counter over all nodes. */
    public long count(Counter counter) {
        return nodes.stream().mapToLong(node -> node.engine.count(counter)).sum();
    }

    /** The entries and owners in all nodes' lock tables. */
    public int lockRecords() {
        return nodes.stream().mapToInt(node -> node.engine.lockRecords()).sum();
    }

    /** How often a link has been too full to take a message. */
    public long refusedSends() {
        return fabric.refusedSends;
    }

    @Override
    public void close() {
        nodes.forEach(SimulatedNode::close);
        fabric.close();
    }

    private int runEveryThread() {
        int work = 0;
        for (IntSupplier thread : threads) {
            work += thread.getAsInt();
        }
        return work;
    }

    /** Asking a lane flushes it, which may put more on the timeline. */
    private boolean isIdle() {
        return nodes.stream().allMatch(SimulatedNode::isIdle) && timeline.isEmpty();
    }
}
