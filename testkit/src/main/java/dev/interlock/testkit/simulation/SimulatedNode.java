package dev.interlock.testkit.simulation;

import dev.interlock.api.EventHandler;
import dev.interlock.api.EventQueue;
import dev.interlock.api.InterlockException;
import dev.interlock.api.LockMode;
import dev.interlock.api.NodeStoppedException;
import dev.interlock.api.Resource;
import dev.interlock.api.Session;
import dev.interlock.engine.Engine;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;

/** A real engine with no threads, and one event queue whose events go to each session's own handler. */
final class SimulatedNode implements EventHandler, AutoCloseable {
    private static final int CYCLES_TO_DRAIN_A_RING = 16;

    final Engine engine;

    private final Timeline timeline;
    private final int lanes;
    private final EventQueue events;
    private final Map<Session, EventHandler> handlers = new LinkedHashMap<>();
    private boolean callerIsBlocking;
    private boolean stopped;

    SimulatedNode(Shape shape, int index, Fabric fabric) {
        timeline = fabric.timeline;
        lanes = shape.lanes;
        List<SimulatedNetwork> networks = IntStream.range(0, lanes)
                .mapToObj(lane -> new SimulatedNetwork(fabric, index, lane))
                .toList();
        engine = new Engine(shape.settingsOf(index), fabric.frames(index), networks, this::readClock);
        events = engine.newEventQueue();
    }

    /** A duty cycle for each thread that a real node would have. Each returns how much it did. */
    List<IntSupplier> threads() {
        List<IntSupplier> threads = new ArrayList<>();
        IntStream.range(0, lanes).forEach(lane -> threads.add(() -> Math.max(0, engine.workLane(lane))));
        threads.add(() -> stopped ? 0 : engine.workLmd());
        threads.add(this::poll);
        return threads;
    }

    int poll() {
        return events.poll(this);
    }

    boolean isIdle() {
        return stopped || engine.isIdle();
    }

    Session open(EventHandler handler) {
        Session session = engine.openSession(events);
        handlers.put(session, handler);
        return session;
    }

    long transactionId(Session session) {
        callerIsBlocking = true;
        try {
            return session.transactionId();
        } finally {
            callerIsBlocking = false;
        }
    }

    @Override
    public void onGranted(Session session, long token) {
        handlerOf(session).onGranted(session, token);
    }

    @Override
    public void onRefused(Session session, long token) {
        handlerOf(session).onRefused(session, token);
    }

    @Override
    public void onFailed(Session session, long token, InterlockException failure) {
        handlerOf(session).onFailed(session, token, failure);
    }

    @Override
    public void onBlocking(Session session, Resource resource, LockMode wanted) {
        handlerOf(session).onBlocking(session, resource, wanted);
    }

    @Override
    public void onNodeStopped(NodeStoppedException cause) {
        stopped = true;
        throw cause;
    }

    @Override
    public void close() {
        engine.close();
    }

    private EventHandler handlerOf(Session session) {
        return Objects.requireNonNull(handlers.get(session));
    }

    /** A blocking call reads the clock before it parks. That is the one chance to run the lanes that it waits for. */
    private long readClock() {
        if (callerIsBlocking) {
            callerIsBlocking = false;
            for (int lane = 0; lane < lanes; lane++) {
                for (int cycle = 0; cycle < CYCLES_TO_DRAIN_A_RING; cycle++) {
                    engine.workLane(lane);
                }
            }
            callerIsBlocking = true;
        }
        return timeline.nowNs();
    }
}
