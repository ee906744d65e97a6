package dev.interlock.engine.session;

import dev.interlock.engine.core.Request.Outcome;
import java.util.concurrent.TimeUnit;
import org.agrona.DeadlineTimerWheel;
import org.agrona.collections.Long2ObjectHashMap;
import org.agrona.concurrent.EpochNanoClock;

/** The deadlines of one event loop's requests. */
final class TimeOuts {
    private static final long TICK_NS = 1 << 20;
    private static final long NO_TIMER = -1;

    /** The wheel turns one tick at a time, so it mustn't fall far behind. */
    private static final long LONGEST_PAUSE_NS = TimeUnit.SECONDS.toNanos(1);

    private final EpochNanoClock clock;
    private final DeadlineTimerWheel wheel;
    private final Long2ObjectHashMap<Caller> callers = new Long2ObjectHashMap<>();
    private final DeadlineTimerWheel.TimerHandler onExpiry = (unit, nowNs, timer) -> timeOut(timer);
    private final DeadlineTimerWheel.TimerConsumer noteDeadline = (deadlineNs, timer) -> note(deadlineNs);

    /** No deadline is earlier, though the one that this was may have gone. */
    private long earliestNs = Long.MAX_VALUE;

    TimeOuts(EpochNanoClock clock) {
        this.clock = clock;
        wheel = new DeadlineTimerWheel(TimeUnit.NANOSECONDS, clock.nanoTime(), TICK_NS, 512);
    }

    void start(Caller caller, long deadlineNs) {
        caller.timer = NO_TIMER;
        if (deadlineNs != Long.MAX_VALUE) {
            if (wheel.timerCount() == 0) {
                wheel.currentTickTime(clock.nanoTime());
            }
            caller.timer = wheel.scheduleTimer(deadlineNs);
            callers.put(caller.timer, caller);
            note(deadlineNs);
        }
    }

    void stop(Caller caller) {
        if (caller.timer != NO_TIMER) {
            wheel.cancelTimer(caller.timer);
            callers.remove(caller.timer);
        }
    }

    void expire() {
        if (wheel.timerCount() > 0) {
            long nowNs = clock.nanoTime();
            while (wheel.timerCount() > 0 && wheel.currentTickTime() <= nowNs) {
                wheel.poll(nowNs, onExpiry, Integer.MAX_VALUE);
            }
        }
    }

    /** How long the loop may sleep before it calls {@link #expire}. A deadline expires at the end of its tick. */
    long nanosToNext() {
        if (wheel.timerCount() == 0) {
            return Long.MAX_VALUE;
        }
        long nowNs = clock.nanoTime();
        if (earliestNs <= nowNs) {
            earliestNs = Long.MAX_VALUE;
            wheel.forEach(noteDeadline);
        }
        return Math.clamp(earliestNs - nowNs, 0, LONGEST_PAUSE_NS) + TICK_NS;
    }

    private void note(long deadlineNs) {
        earliestNs = Math.min(earliestNs, deadlineNs);
    }

    private boolean timeOut(long timer) {
        Caller caller = callers.remove(timer);
        caller.timer = NO_TIMER;
        caller.request.end(caller.request.number(), Outcome.TIMED_OUT);
        return true;
    }
}
