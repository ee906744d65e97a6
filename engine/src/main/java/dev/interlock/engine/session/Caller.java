package dev.interlock.engine.session;

import dev.interlock.api.CancelledException;
import dev.interlock.api.InterlockException;
import dev.interlock.api.Session;
import dev.interlock.api.TimedOutException;
import dev.interlock.engine.codec.Kind;
import dev.interlock.engine.codec.MessageEncoder;
import dev.interlock.engine.core.NodeContext;
import dev.interlock.engine.core.Request;
import dev.interlock.engine.core.Request.Outcome;
import dev.interlock.engine.lms.LaneGate;
import dev.interlock.engine.lms.Spin;
import dev.interlock.engine.messaging.Draft;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Takes one session's commands to the lanes, and sees its one request through, blocking or not. */
final class Caller implements Request.Listener {
    final Session session;
    final Request request;

    // The event loop's own fields, for a non-blocking request.
    long token;
    long timer;

    @Nullable
    Caller nextCompleted;

    private final NodeContext node;
    private final LaneGate[] lanes;
    private final @Nullable EventLoop loop;
    private final Draft draft = new Draft();
    private final Spin spin;
    private @Nullable Operation operation;
    private int lane;
    private boolean outstanding;
    private boolean nonBlocking;
    private boolean closed;

    Caller(NodeContext node, LaneGate[] lanes, Session session, long id, @Nullable EventLoop loop) {
        this.node = node;
        this.lanes = lanes;
        this.session = session;
        this.loop = loop;
        request = new Request(id, this);
        spin = new Spin(node);
    }

    boolean hasEventLoop() {
        return loop != null;
    }

    boolean isClosed() {
        return closed;
    }

    /** Throws unless the session may be used now. */
    void checkReady() {
        node.lifecycle().checkRunning();
        if (outstanding || closed) {
            throw new IllegalStateException(session + (closed ? " is closed" : " has a request outstanding"));
        }
    }

    void checkReadyForAsync() {
        checkReady();
        if (loop == null) {
            throw new IllegalStateException("a non-blocking call needs a session that was opened with an EventQueue");
        }
        loop.checkNotPolledElsewhere();
    }

    /** Starts a command that needs no answer. */
    MessageEncoder command(Kind kind, long high, long low) {
        return draft.begin(kind, high, low).session(request.session());
    }

    void submit(int lane) {
        if (loop != null && loop.isBatching()) {
            lanes[lane].submitToBatch(draft.buffer());
        } else {
            lanes[lane].submit(draft.buffer());
        }
    }

    /** Starts a request's command. {@link #await} or {@link #start} must follow. */
    @SuppressWarnings("ReferenceEquality") // It only saves a store, and the collector's barrier with it.
    MessageEncoder begin(Operation operation, int lane, Kind kind, long high, long low) {
        if (this.operation != operation) {
            this.operation = operation;
        }
        this.lane = lane;
        outstanding = true;
        nonBlocking = false;
        int number = request.begin();
        // A stop fails the requests that it finds. One that began too late for that sees the stop here.
        if (!node.lifecycle().isRunning()) {
            request.fail(number, node.lifecycle()::stopped);
        }
        return command(kind, high, low).request(number);
    }

    /** Sends the request and waits for it. It returns false if a try was refused. */
    boolean await(long timeoutNs) {
        long deadlineNs = deadlineNs(timeoutNs);
        lanes[lane].call(draft.buffer(), request, spin, timeoutNs);
        if (!request.isDecided()) {
            park(deadlineNs);
        }
        InterlockException failure = finish();
        if (failure != null) {
            throw failure;
        }
        return request.outcome() == Outcome.GRANTED;
    }

    /** Sends the request, and returns true if it was granted at once. Otherwise the event loop gets its outcome. */
    boolean start(long timeoutNs, long token) {
        EventLoop events = Objects.requireNonNull(loop);
        submit(lane);
        if (request.isDecided() && request.outcome() == Outcome.GRANTED) {
            InterlockException failure = finish();
            if (failure != null) {
                throw failure;
            }
            return true;
        }
        this.token = token;
        nonBlocking = true;
        events.expect(this, deadlineNs(timeoutNs));
        if (!request.watch(null)) {
            events.complete(this);
        }
        return false;
    }

    /** Carries out the decided request's outcome in the session, and returns its failure if it has one. */
    @Nullable
    InterlockException finish() {
        Operation finished = Objects.requireNonNull(operation);
        outstanding = false;
        InterlockException failure;
        switch (request.outcome()) {
            case GRANTED -> {
                return finished.onGranted(request);
            }
            case REFUSED -> {
                return finished.onRefused();
            }
            case TIMED_OUT -> failure = new TimedOutException("timed out waiting for " + finished.describe());
            case CANCELLED -> failure = new CancelledException("cancelled while waiting for " + finished.describe());
            default -> failure = request.failure();
        }
        finished.withdraw();
        return failure;
    }

    /** Ends the outstanding request, if there is one, whichever way it has gone. */
    void close() {
        if (outstanding && !nonBlocking) {
            throw new IllegalStateException(
                    session + " is in a call on another thread: cancel that, and let it return");
        }
        closed = true;
        if (outstanding) {
            request.end(request.number(), Outcome.CANCELLED);
            while (!request.isDecided()) {
                Thread.yield();
            }
            finish();
        }
    }

    @Override
    public void onDecided() {
        Objects.requireNonNull(loop).complete(this);
    }

    @Override
    public boolean offerBast(long high, long low, int wantedModes) {
        return loop == null || loop.offerBast(request.session(), high, low, wantedModes);
    }

    private long deadlineNs(long timeoutNs) {
        if (timeoutNs == Session.NO_TIMEOUT) {
            return Long.MAX_VALUE;
        }
        long nowNs = node.clock().nanoTime();
        return nowNs + Math.min(timeoutNs, Long.MAX_VALUE - nowNs);
    }

    private void park(long deadlineNs) {
        request.watch(Thread.currentThread());
        while (!request.isDecided()) {
            long leftNs = deadlineNs - node.clock().nanoTime();
            boolean interrupted = Thread.currentThread().isInterrupted();
            if (!interrupted && leftNs > 0) {
                LockSupport.parkNanos(this, leftNs);
            } else if (!request.end(request.number(), interrupted ? Outcome.CANCELLED : Outcome.TIMED_OUT)) {
                Thread.yield();
            }
        }
    }
}
