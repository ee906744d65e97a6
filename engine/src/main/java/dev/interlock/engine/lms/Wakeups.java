package dev.interlock.engine.lms;

import dev.interlock.engine.spi.Network;
import java.util.concurrent.TimeUnit;
import org.agrona.concurrent.EpochNanoClock;

/**
 * Whether a lane's LMS thread sleeps, and what will wake it.
 *
 * <p>The LMS thread says that it sleeps, and then looks for work. Others leave work, and then look whether it sleeps.
 * Both sides use volatile fields, so at least one sees the other.
 */
final class Wakeups {
    /** How soon the LMS thread steps in if an event loop stops polling without a word. */
    private static final long STAND_BY_NS = TimeUnit.MILLISECONDS.toNanos(1);

    private final Network network;
    private final EpochNanoClock clock;
    private volatile boolean asleep;
    private volatile long wakeAtNs;
    private volatile boolean loopPolls;
    private volatile boolean standingBy;

    // Guarded by the lane's gate. After a failed attempt some channels may be armed, though not all.
    private boolean fullyArmed;
    private boolean partlyArmed;

    Wakeups(Network network, EpochNanoClock clock) {
        this.network = network;
        this.clock = clock;
    }

    boolean isAsleep() {
        return asleep;
    }

    /** From inside the lane: makes the next message wake the LMS thread, or returns false if one is here already. */
    boolean arm(boolean evenIfArmed) {
        if (evenIfArmed || !fullyArmed) {
            partlyArmed = true;
            fullyArmed = network.arm();
        }
        return fullyArmed;
    }

    /** From inside the lane: lets messages come without waking anyone. */
    void disarm() {
        if (partlyArmed) {
            partlyArmed = false;
            fullyArmed = false;
            network.disarm();
        }
    }

    void ring() {
        if (asleep) {
            asleep = false;
            network.wake();
        }
    }

    void ringIfAsleepAt(long deadlineNs) {
        if (deadlineNs < wakeAtNs) {
            ring();
        }
    }

    /** An event loop has left the lane with no channel armed. The LMS thread only checks that it keeps coming back. */
    void standBy() {
        if (!loopPolls) {
            loopPolls = true;
        }
        if (!standingBy) {
            ring();
        }
    }

    void standDown() {
        if (loopPolls) {
            loopPolls = false;
        }
    }

    /** For the LMS thread: whether an event loop has polled since it last slept, or had before. */
    boolean isLoopPolling() {
        return loopPolls || standingBy;
    }

    /** For the LMS thread: says that it is about to sleep, and returns whether the channels must wake it. */
    boolean fallAsleep() {
        standingBy = false;
        wakeAtNs = Long.MAX_VALUE;
        asleep = true;
        if (!loopPolls) {
            return true;
        }
        loopPolls = false;
        wakeAtNs = clock.nanoTime() + STAND_BY_NS;
        standingBy = true;
        return false;
    }

    void wakeAt(long deadlineNs) {
        wakeAtNs = deadlineNs;
    }

    void sleep() {
        long deadlineNs = wakeAtNs;
        network.sleep(deadlineNs == Long.MAX_VALUE ? Long.MAX_VALUE : Math.max(0, deadlineNs - clock.nanoTime()));
        wakeUp();
    }

    void wakeUp() {
        asleep = false;
    }
}
