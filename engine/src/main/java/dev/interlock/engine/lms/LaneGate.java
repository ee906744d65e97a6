package dev.interlock.engine.lms;

import dev.interlock.engine.blocks.Buffers;
import dev.interlock.engine.core.Counters;
import dev.interlock.engine.core.NodeContext;
import dev.interlock.engine.core.Request;
import dev.interlock.engine.deadlock.LmdInbox;
import dev.interlock.engine.locks.LeaseWords;
import dev.interlock.engine.spi.Network;
import java.util.concurrent.atomic.AtomicInteger;
import org.agrona.DirectBuffer;

/**
 * Lets one thread at a time run a lane: its LMS thread, or a caller that would otherwise wait for it.
 *
 * <p>A caller that can't enter leaves its command for whoever is inside. Each thread that leaves opens the gate first
 * and looks for such commands after, so none is stranded. It also sees to it that a sleeping LMS thread will be woken
 * by the next message, or for the next timer.
 */
public final class LaneGate implements AutoCloseable {
    private static final int OPEN = 0;
    private static final int TAKEN = 1;
    private static final int RETIRED = 2;
    private static final int TRIES_TO_LEAVE = 3;

    final Lane lane;
    final Wakeups wakeups;

    private final NodeContext node;
    private final Network network;
    private final boolean callerRuns;
    private final AtomicInteger state = new AtomicInteger(OPEN);

    public LaneGate(NodeContext node, int index, Network network, LmdInbox lmd) {
        this.node = node;
        this.network = network;
        lane = new Lane(node, index, network, lmd);
        wakeups = new Wakeups(network, node.clock());
        callerRuns = node.settings().callerRuns();
    }

    public LeaseWords leaseWords() {
        return lane.locks.leaseWords();
    }

    public int lockRecords() {
        return lane.locks.records();
    }

    public Buffers buffers() {
        return lane.blocks.buffers();
    }

    public Counters counters() {
        return lane.counters;
    }

    /** Sees to it that a command is run, in order with the thread's others. */
    public void submit(DirectBuffer command) {
        if (tryRun(command)) {
            leave();
        } else {
            enqueue(Commands.THIS_LANE, command);
        }
    }

    /** As {@link #submit}, but what it sends may wait for the caller's next {@link #poll} or {@link #flush}. */
    public void submitToBatch(DirectBuffer command) {
        if (tryRun(command)) {
            open();
            wakeups.standBy();
        } else {
            enqueue(Commands.THIS_LANE, command);
        }
    }

    /** Sends a message to a node by way of this lane. */
    public void relay(int destination, DirectBuffer message) {
        enqueue(destination, message);
    }

    /** Submits a request's command, then polls until the request is decided or the spin is over. */
    public void call(DirectBuffer command, Request request, Spin spin, long timeoutNs) {
        boolean inside = tryRun(command);
        if (!inside) {
            enqueue(Commands.THIS_LANE, command);
        }
        boolean spinning = !request.isDecided() && spin.begin(timeoutNs);
        while (spinning) {
            inside = (inside || tryEnterAsCaller()) && tryPoll();
            if (request.isDecided()) {
                spin.paidOff();
                break;
            }
            spinning = spin.goesOn();
        }
        if (inside) {
            leave();
        }
    }

    /** One duty cycle for an event loop that will soon poll again, or else {@link #handOver}. */
    public void poll() {
        if (!callerRuns) {
            return;
        }
        if (!tryEnter()) {
            // Whoever is inside may need this very core.
            Thread.yield();
        } else if (tryPoll()) {
            open();
        }
        wakeups.standBy();
    }

    /** Sends an event loop's batch. */
    public void flush() {
        if (tryEnterAsCaller()) {
            try {
                lane.flush();
            } catch (RuntimeException | Error e) {
                fail(e);
                return;
            }
            open();
            wakeups.standBy();
        }
    }

    /** Sends an event loop's batch, and gives the polling back to the LMS thread. */
    public void handOver() {
        wakeups.standDown();
        if (tryEnterAsCaller()) {
            leave();
        }
    }

    /** One duty cycle by the LMS thread, or by a simulator. It returns how much it did, or -1 if the lane is taken. */
    public int work() {
        if (!tryEnter()) {
            return -1;
        }
        try {
            wakeups.disarm();
            int work = lane.work();
            open();
            return work;
        } catch (RuntimeException | Error e) {
            fail(e);
            return 0;
        }
    }

    /** For the LMS thread: sleeps until the lane has work. */
    void sleep() {
        if (wakeups.fallAsleep() && tryEnter()) {
            boolean quiet;
            try {
                quiet = wakeups.arm(true) && !lane.hasOwnWork();
                wakeups.wakeAt(lane.deadlineNs());
            } catch (RuntimeException | Error e) {
                fail(e);
                return;
            }
            open();
            if (!quiet || !lane.commands.isEmpty()) {
                wakeups.wakeUp();
                return;
            }
        }
        wakeups.sleep();
    }

    /** A number that grows with all that the lane does, or -1 if it has anything left to do. */
    public long progressIfIdle() {
        while (!tryEnter()) {
            node.lifecycle().checkRunning();
            Thread.yield();
        }
        long progress = lane.progressIfIdle();
        leave();
        return progress;
    }

    /** Ends the LMS thread's sleep, so that it sees that the node has stopped. */
    public void wake() {
        network.wake();
    }

    /** Shuts the gate for good, once whoever is inside has left, and closes the channels so that peers know. */
    void retire() {
        while (state.get() != RETIRED && !state.compareAndSet(OPEN, RETIRED)) {
            Thread.yield();
        }
        network.close();
    }

    /** Frees the lane's memory. Its LMS thread has ended. */
    @Override
    public void close() {
        retire();
        lane.close();
    }

    private boolean tryEnter() {
        return state.get() == OPEN && state.compareAndSet(OPEN, TAKEN);
    }

    private boolean tryEnterAsCaller() {
        return callerRuns && tryEnter();
    }

    private void open() {
        state.set(OPEN);
    }

    /** Returns true, from inside, if it has run the command. That mustn't pass the thread's own earlier ones. */
    private boolean tryRun(DirectBuffer command) {
        if (!lane.commands.isEmpty() || !tryEnterAsCaller()) {
            return false;
        }
        try {
            lane.run(command);
            return true;
        } catch (RuntimeException | Error e) {
            fail(e);
            return false;
        }
    }

    /** Returns whether the caller is still inside. */
    private boolean tryPoll() {
        try {
            lane.flush();
            wakeups.disarm();
            lane.work();
            return true;
        } catch (RuntimeException | Error e) {
            fail(e);
            return false;
        }
    }

    private void enqueue(int destination, DirectBuffer command) {
        while (node.lifecycle().isRunning() && !lane.commands.offer(destination, command)) {
            // The lane never waits for a session, so there will be room.
            wakeups.ring();
            work();
            Thread.yield();
        }
        if (!callerRuns) {
            wakeups.ring();
        } else if (tryEnter() && tryPoll()) {
            leave();
        }
    }

    private void leave() {
        for (int tries = 1; ; tries++) {
            boolean quiet;
            long deadlineNs;
            try {
                lane.flush();
                quiet = wakeups.isAsleep() && wakeups.arm(false) && !lane.hasOwnWork();
                deadlineNs = quiet ? lane.deadlineNs() : Long.MAX_VALUE;
            } catch (RuntimeException | Error e) {
                fail(e);
                return;
            }
            open();
            if (!wakeups.isAsleep()) {
                return;
            }
            if (quiet && lane.commands.isEmpty()) {
                wakeups.ringIfAsleepAt(deadlineNs);
                return;
            }
            if (tries == TRIES_TO_LEAVE || !callerRuns) {
                wakeups.ring();
                return;
            }
            if (!tryEnter() || !tryPoll()) {
                return;
            }
        }
    }

    /** The lane may be halfway through a change, so nobody may run it again. */
    private void fail(Throwable cause) {
        state.set(RETIRED);
        node.lifecycle().fail(cause);
    }
}
