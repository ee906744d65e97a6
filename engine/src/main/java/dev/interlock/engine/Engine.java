package dev.interlock.engine;

import dev.interlock.api.Counter;
import dev.interlock.api.EventQueue;
import dev.interlock.api.Node;
import dev.interlock.api.Resource;
import dev.interlock.api.Session;
import dev.interlock.engine.core.NodeContext;
import dev.interlock.engine.deadlock.Lmd;
import dev.interlock.engine.deadlock.LmdInbox;
import dev.interlock.engine.lms.LaneGate;
import dev.interlock.engine.lms.Lms;
import dev.interlock.engine.session.Sessions;
import dev.interlock.engine.spi.EngineSettings;
import dev.interlock.engine.spi.FramePool;
import dev.interlock.engine.spi.Network;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.agrona.CloseHelper;
import org.agrona.concurrent.EpochNanoClock;

/**
 * One node's protocols, on a network and a clock that it is given. Either {@link #start} gives it threads, or a
 * simulator drives it through {@link #workLane} and {@link #workLmd}.
 */
public final class Engine implements Node {
    /** Nodes work together only if this is the same. */
    public static final int PROTOCOL_VERSION = 1;

    private final NodeContext node;
    private final LaneGate[] lanes;
    private final List<String> transports;
    private final LmdInbox lmdInbox = new LmdInbox();
    private final Lmd lmd;
    private final Sessions sessions;
    private final List<CompletableFuture<Void>> threads = new ArrayList<>();
    private final List<AutoCloseable> toClose = new ArrayList<>();

    /**
     * Builds an engine with a lane for each network. It closes the networks when it stops.
     *
     * @param clock must be positive and never go back; the closer nodes' clocks are, the truer "youngest" is
     */
    public Engine(EngineSettings settings, FramePool frames, List<? extends Network> networks, EpochNanoClock clock) {
        node = NodeContext.of(settings, networks.size(), clock, frames);
        lanes = IntStream.range(0, networks.size())
                .mapToObj(lane -> new LaneGate(node, lane, networks.get(lane), lmdInbox))
                .toArray(LaneGate[]::new);
        transports = IntStream.range(0, node.nodes())
                .mapToObj(peer -> peer == node.self()
                        ? ""
                        : networks.getFirst().channel(peer).transport())
                .toList();
        lmd = new Lmd(node, lmdInbox, (peer, lane, message) -> lanes[lane].relay(peer, message));
        sessions = new Sessions(node, lanes);
        node.lifecycle().onStop(() -> node.requests().failAll(node.lifecycle()::stopped));
        node.lifecycle().onStop(lmdInbox::wakeReader);
        for (LaneGate lane : lanes) {
            node.lifecycle().onStop(lane::wake);
        }
    }

    /** Starts the threads. Each lane's spins on its core, or with no cores given, sleeps when it is idle. */
    public synchronized void start(List<Integer> lmsCores) {
        for (int lane = 0; lane < lanes.length; lane++) {
            OptionalInt core = lmsCores.isEmpty() ? OptionalInt.empty() : OptionalInt.of(lmsCores.get(lane));
            startThread("lms" + lane, new Lms(node, lanes[lane], core));
        }
        if (node.self() == NodeContext.LMD_NODE) {
            startThread("lmd", this::runLmd);
        }
    }

    /** Adds something to close after the engine. The last added is closed first. */
    public synchronized void closeWith(AutoCloseable resource) {
        toClose.add(resource);
    }

    /** Runs one duty cycle of a lane, and returns how much it did. */
    public int workLane(int lane) {
        return lanes[lane].work();
    }

    /** Runs one duty cycle of the deadlock detector, and returns how much it did. */
    public int workLmd() {
        try {
            return lmd.work();
        } catch (RuntimeException | Error e) {
            node.lifecycle().fail(e);
            return 0;
        }
    }

    /** For a simulator, between duty cycles: the entries and owners in the lock tables. */
    public int lockRecords() {
        return Arrays.stream(lanes).mapToInt(LaneGate::lockRecords).sum();
    }

    @Override
    public int id() {
        return node.settings().nodeId();
    }

    @Override
    public Session openSession() {
        return sessions.open();
    }

    @Override
    public Session openSession(EventQueue events) {
        return sessions.open(events);
    }

    @Override
    public EventQueue newEventQueue() {
        return sessions.newEventQueue();
    }

    @Override
    public int masterOf(Resource resource) {
        return node.settings().nodeIds().get(node.shards().masterOf(resource));
    }

    @Override
    public int masterOf(long file, long block) {
        return node.settings().nodeIds().get(node.shards().masterOf(file, block));
    }

    @Override
    public String transportTo(int peerId) {
        int peer = node.settings().nodeIds().indexOf(peerId);
        if (peer < 0 || peer == node.self()) {
            throw new IllegalArgumentException("node " + peerId + " is not a peer of node " + id());
        }
        return transports.get(peer);
    }

    @Override
    public long count(Counter counter) {
        long count = sessions.count(counter) + lmd.counters().get(counter);
        for (LaneGate lane : lanes) {
            count += lane.counters().get(counter);
        }
        return count;
    }

    /** The lanes are looked at twice, since work moves between them and LMD. */
    @Override
    public boolean isIdle() {
        long before = progressIfIdle();
        return before >= 0 && lmd.isIdle() && progressIfIdle() == before;
    }

    @Override
    public synchronized void close() {
        node.lifecycle().close();
        // Unlike Thread.join, this isn't cut short by an interrupt, after which memory would be freed under a thread.
        threads.forEach(CompletableFuture::join);
        CloseHelper.closeAll(lanes);
        lmdInbox.close();
        CloseHelper.closeAll(toClose.reversed());
        toClose.clear();
    }

    private long progressIfIdle() {
        long total = 0;
        for (LaneGate lane : lanes) {
            long progress = lane.progressIfIdle();
            if (progress < 0) {
                return progress;
            }
            total += progress;
        }
        return total;
    }

    private void startThread(String name, Runnable task) {
        Thread.Builder builder = Thread.ofPlatform().daemon().name("interlock-" + id() + "-" + name);
        threads.add(CompletableFuture.runAsync(task, builder::start));
    }

    private void runLmd() {
        lmdInbox.reader(Thread.currentThread());
        while (node.lifecycle().isRunning()) {
            if (workLmd() == 0) {
                LockSupport.parkNanos(lmd.deadlineNs() - node.clock().nanoTime());
            }
        }
    }
}
