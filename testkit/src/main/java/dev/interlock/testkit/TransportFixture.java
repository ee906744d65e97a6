package dev.interlock.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import org.agrona.CloseHelper;
import org.agrona.concurrent.YieldingIdleStrategy;
import org.junit.jupiter.api.AfterEach;

/** Sets up stations and channels for tests of a transport, and closes them after each. */
public abstract class TransportFixture {
    private final List<Station> stations = new ArrayList<>();
    private final List<Thread> threads = new ArrayList<>();
    private volatile boolean ending;

    /** Makes a node's transport, with a pool of so many frames. */
    protected abstract Station newStation(int frames);

    /** The address of this machine that the sockets use. */
    protected InetAddress address() {
        return InetAddress.getLoopbackAddress();
    }

    /** How long to wait for something that must happen. */
    protected Duration patience() {
        return Duration.ofMinutes(1);
    }

    /** Ends the test's threads before it frees the memory that they use. */
    @AfterEach
    public final void closeStations() throws InterruptedException {
        ending = true;
        for (Thread thread : threads) {
            do {
                stations.forEach(station -> station.poller().wake());
            } while (!thread.join(Duration.ofMillis(10)));
        }
        CloseHelper.closeAll(stations);
    }

    /** A station that is closed after the test. */
    protected final Station station() {
        stations.add(newStation(Port.FRAMES));
        return stations.getLast();
    }

    /** The near end of a channel between two new stations, 0 and 1. */
    protected final Port connect() {
        return connect(station(), 1);
    }

    /** The near end of a channel from station 0 to a new one. */
    protected final Port connect(Station near, int peer) {
        return Port.connect(near, 0, station(), peer, Station.Sockets.on(address()));
    }

    /** Repeats a step until it returns true. */
    protected final void until(String goal, BooleanSupplier step) {
        long deadlineNs = System.nanoTime() + patience().toNanos();
        while (!step.getAsBoolean()) {
            if (ending || System.nanoTime() - deadlineNs > 0) {
                throw new AssertionError("gave up waiting until " + goal);
            }
            YieldingIdleStrategy.INSTANCE.idle();
        }
    }

    /** Works both ends until all that was sent either way has arrived. */
    protected final void deliver(Port port) {
        Port far = port.far();
        until("every message has arrived", () -> {
            port.work();
            far.work();
            return far.received() >= port.sent() && port.received() >= far.sent();
        });
        assertThat(port.work() + far.work()).as("messages that nobody sent").isZero();
    }

    /** Runs something on a thread of its own. */
    protected final Future<?> start(Runnable work) {
        FutureTask<Boolean> task = new FutureTask<>(work, true);
        threads.add(Thread.ofPlatform().daemon().start(task));
        return task;
    }

    /** Waits for what was started, and fails if that does. */
    protected final void finish(Future<?> task) {
        try {
            task.get(patience().toNanos(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException | InterruptedException | TimeoutException e) {
            throw new AssertionError("a thread of the test failed or is stuck", e);
        }
    }
}
