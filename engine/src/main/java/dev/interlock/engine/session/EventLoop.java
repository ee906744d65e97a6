package dev.interlock.engine.session;

import dev.interlock.api.EventHandler;
import dev.interlock.api.EventQueue;
import dev.interlock.api.InterlockException;
import dev.interlock.engine.core.NodeContext;
import dev.interlock.engine.core.Request.Outcome;
import dev.interlock.engine.lms.LaneGate;
import dev.interlock.engine.lms.Spin;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The engine's {@link EventQueue}. Completed callers are linked through their own field, so there is always room for
 * one. While requests are out, or polls follow closely, the loop runs the lanes itself and their LMS threads stand by.
 */
final class EventLoop implements EventQueue {
    private final NodeContext node;
    private final LaneGate[] lanes;
    private final BastQueue basts;
    private final Spin spin;
    private final AtomicReference<@Nullable Caller> newestCompleted = new AtomicReference<>();
    private final TimeOuts timeOuts;
    private volatile @Nullable Thread parked;
    private @Nullable Caller nextToReport;
    private int outstanding;
    private long lastPollNs;
    private long batchingThread;
    private boolean reportedStop;

    EventLoop(NodeContext node, LaneGate[] lanes, BastQueue basts) {
        this.node = node;
        this.lanes = lanes;
        this.basts = basts;
        spin = new Spin(node);
        timeOuts = new TimeOuts(node.clock());
        node.lifecycle().onStop(this::wake);
    }

    @Override
    public int poll(EventHandler handler) {
        if (isBatching()) {
            throw new IllegalStateException("a handler can't poll its own queue");
        }
        boolean eager = outstanding > 0 || isTightLoop();
        if (eager) {
            for (LaneGate lane : lanes) {
                lane.poll();
            }
        }
        timeOuts.expire();
        batchingThread = Thread.currentThread().threadId();
        try {
            // A BAST follows the grant that it is about, so the ones that come during this poll wait for the next.
            int dueBasts = basts.size();
            boolean stopped = !node.lifecycle().isRunning();
            return reportCompletions(handler) + basts.report(handler, dueBasts) + (stopped ? reportStop(handler) : 0);
        } finally {
            batchingThread = 0;
            endBatch(eager || outstanding > 0);
        }
    }

    @Override
    public int poll(EventHandler handler, long timeoutNs) {
        int events = poll(handler);
        if (events > 0 || timeoutNs <= 0) {
            return events;
        }
        long startNs = node.clock().nanoTime();
        boolean spinning = outstanding > 0 && spin.begin(timeoutNs);
        while (spinning) {
            events = poll(handler);
            if (events > 0) {
                spin.paidOff();
                return events;
            }
            spinning = spin.goesOn();
        }
        while (events == 0 && !Thread.currentThread().isInterrupted()) {
            long leftNs = timeoutNs - (node.clock().nanoTime() - startNs);
            if (leftNs <= 0) {
                break;
            }
            park(Math.min(leftNs, timeOuts.nanosToNext()));
            events = poll(handler);
        }
        return events;
    }

    boolean belongsTo(NodeContext owner) {
        return node.equals(owner);
    }

    /** Whether the calling thread is in a handler, so that the poll will flush what it sends. */
    boolean isBatching() {
        return batchingThread == Thread.currentThread().threadId();
    }

    /** This catches the usual mistake, though not every race. */
    void checkNotPolledElsewhere() {
        if (parked != null || (batchingThread != 0 && !isBatching())) {
            throw new IllegalStateException("a non-blocking call can't be made while another thread polls its queue");
        }
    }

    /** Notes a request whose outcome is to be reported. */
    void expect(Caller caller, long deadlineNs) {
        outstanding++;
        timeOuts.start(caller, deadlineNs);
    }

    /** Any thread may call this, once for each expected request. */
    void complete(Caller caller) {
        Caller newest;
        do {
            newest = newestCompleted.get();
            caller.nextCompleted = newest;
        } while (!newestCompleted.compareAndSet(newest, caller));
        wake();
    }

    boolean offerBast(long session, long high, long low, int wantedModes) {
        boolean taken = basts.offer(session, high, low, wantedModes);
        wake();
        return taken;
    }

    private boolean isTightLoop() {
        long previousNs = lastPollNs;
        lastPollNs = node.clock().nanoTime();
        return lastPollNs - previousNs < node.settings().spinNs();
    }

    private void wake() {
        LockSupport.unpark(parked);
    }

    private void park(long timeoutNs) {
        endBatch(false);
        parked = Thread.currentThread();
        if (newestCompleted.get() == null
                && basts.size() == 0
                && (reportedStop || node.lifecycle().isRunning())) {
            LockSupport.parkNanos(this, timeoutNs);
        }
        parked = null;
    }

    private void endBatch(boolean willPollSoon) {
        for (LaneGate lane : lanes) {
            if (willPollSoon) {
                lane.flush();
            } else {
                lane.handOver();
            }
        }
    }

    /** If the handler throws, the rest stay for the next poll. */
    private int reportCompletions(EventHandler handler) {
        if (nextToReport == null && newestCompleted.get() != null) {
            nextToReport = oldestFirst(newestCompleted.getAndSet(null));
        }
        int events = 0;
        for (Caller caller = nextToReport; caller != null; caller = nextToReport) {
            nextToReport = caller.nextCompleted;
            outstanding--;
            timeOuts.stop(caller);
            if (!caller.isClosed()) {
                events++;
                report(caller, handler);
            }
        }
        return events;
    }

    private static void report(Caller caller, EventHandler handler) {
        InterlockException failure = caller.finish();
        if (failure != null) {
            handler.onFailed(caller.session, caller.token, failure);
        } else if (caller.request.outcome() == Outcome.GRANTED) {
            handler.onGranted(caller.session, caller.token);
        } else {
            handler.onRefused(caller.session, caller.token);
        }
    }

    private int reportStop(EventHandler handler) {
        if (reportedStop) {
            return 0;
        }
        reportedStop = true;
        handler.onNodeStopped(node.lifecycle().stopped());
        return 1;
    }

    private static @Nullable Caller oldestFirst(@Nullable Caller newest) {
        Caller reversed = null;
        for (Caller caller = newest; caller != null; ) {
            Caller older = caller.nextCompleted;
            caller.nextCompleted = reversed;
            reversed = caller;
            caller = older;
        }
        return reversed;
    }
}
