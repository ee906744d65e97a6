package dev.interlock.bench;

import dev.interlock.api.Counter;
import dev.interlock.api.LockMode;
import dev.interlock.api.LockScope;
import dev.interlock.api.Resource;
import dev.interlock.api.Session;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * What it costs when 1,000 sessions wait for locks that the other node holds, with no deadlock. Half have a time-out. An operation is one
 * second of that, and its time is the processor time of both processes.
 */
final class IdleWaits extends Case implements Events {
    private static final int SESSIONS = 1_000;
    private static final int SECONDS = 4;
    private static final int HOLD = 0;
    private static final int RELEASE = 1;
    private static final long CHECK_INTERVAL_NS = 1_000_000;
    private static final double NS_PER_PERCENT = 1e7;

    private final Session[] sessions = new Session[SESSIONS];
    private final Resource[] resources = new Resource[SESSIONS];
    private int waiting;

    IdleWaits(Rig rig) {
        super(rig);
        for (int i = 0; i < SESSIONS; i++) {
            sessions[i] = rig.isDriver() ? rig.node.openSession(rig.events) : rig.node.openSession();
            resources[i] = Resource.advisory(rig.newKey(Rig.DRIVER + i % 2));
        }
    }

    @Override
    void run(Samples samples) {
        rig.callWhileServing(HOLD);
        long waits = rig.total(Gauges.of(Counter.LOCK_WAITS));
        for (int i = 0; i < SESSIONS; i++) {
            long timeoutNs = i % 4 < 2 ? Session.NO_TIMEOUT : TimeUnit.HOURS.toNanos(1);
            sessions[i].lockAsync(resources[i], LockMode.EXCLUSIVE, LockScope.TRANSACTION, timeoutNs, i);
        }
        waiting = SESSIONS;
        while (rig.total(Gauges.of(Counter.LOCK_WAITS)) < waits + SESSIONS) {
            LockSupport.parkNanos(CHECK_INTERVAL_NS);
        }
        runBaseline(samples);
        rig.callWhileServing(RELEASE);
        while (waiting > 0) {
            rig.events.poll(this, Session.NO_TIMEOUT);
        }
    }

    @Override
    public void onGranted(Session session, long token) {
        session.commit();
        waiting--;
    }

    @Override
    String baseline() {
        return "the same nodes with no waiter";
    }

    @Override
    void runBaseline(Samples samples) {
        long cpuNs = rig.total(Gauges.CPU_NS);
        long endNs = System.nanoTime() + TimeUnit.SECONDS.toNanos(SECONDS);
        while (System.nanoTime() - endNs < 0) {
            rig.events.poll(this, Math.max(0, endNs - System.nanoTime()));
        }
        samples.record(rig.total(Gauges.CPU_NS) - cpuNs, SECONDS);
    }

    @Override
    void verify(Counts counts, long operations) {
        counts.require(Counter.LOCK_WAITS, operations / SECONDS * SESSIONS);
    }

    @Override
    String remark(Samples samples, Samples baseline) {
        return "Processor time a second: both nodes use %.2f%% of a core with 1,000 waiters, and %.2f%% with none."
                .formatted(samples.percentileNs(50) / NS_PER_PERCENT, baseline.percentileNs(50) / NS_PER_PERCENT);
    }

    @Override
    long serve(long step) {
        for (int i = 0; i < SESSIONS; i++) {
            if (step == HOLD) {
                sessions[i].lock(resources[i], LockMode.EXCLUSIVE);
            } else {
                sessions[i].commit();
            }
        }
        return 0;
    }
}
