package dev.interlock.bench;

import dev.interlock.api.Counter;
import dev.interlock.api.DeadlockException;
import dev.interlock.api.InterlockException;
import dev.interlock.api.LockMode;
import dev.interlock.api.LockScope;
import dev.interlock.api.Resource;
import dev.interlock.api.Session;
import dev.interlock.bench.Wire.Verb;
import java.util.concurrent.locks.LockSupport;

/**
 * From the call that closes a cycle over three nodes until the victim's error, on whichever node that is. Each node
 * holds a resource that it masters, and waits for the next node's.
 */
final class Deadlock extends Case implements Events {
    static final int NODES = 3;

    private static final int HOLD = 0;
    private static final int REQUEST = 1;
    private static final int FINISH = 2;
    private static final long NOT_THE_VICTIM = Long.MIN_VALUE;
    private static final long CHECK_INTERVAL_NS = 100_000;

    private final Session session = rig.node.openSession(rig.events);
    private final Resource[] resources = new Resource[NODES];
    private boolean waiting;
    private long failedNs;

    Deadlock(Rig rig) {
        super(rig);
        for (int i = 0; i < NODES; i++) {
            resources[i] = Resource.advisory(rig.newKey(i + 1));
        }
    }

    @Override
    void run(Samples samples) {
        post(HOLD);
        latestAnswer();
        serve(HOLD);
        long waits = rig.total(Gauges.of(Counter.LOCK_WAITS));
        post(REQUEST);
        latestAnswer();
        while (rig.total(Gauges.of(Counter.LOCK_WAITS)) < waits + NODES - 1) {
            LockSupport.parkNanos(CHECK_INTERVAL_NS);
        }
        // The earlier waits' own checks must be over, or they would find the cycle sooner.
        LockSupport.parkNanos(3 * rig.config.deadlockDelay().toNanos());
        post(FINISH);
        long startNs = System.nanoTime();
        serve(REQUEST);
        samples.record(Math.max(serve(FINISH), latestAnswer()) - startNs, 1);
    }

    @Override
    String baseline() {
        return "a sleep of deadlock.delay";
    }

    @Override
    void runBaseline(Samples samples) {
        long delayNs = rig.config.deadlockDelay().toNanos();
        long startNs = System.nanoTime();
        while (System.nanoTime() - startNs < delayNs) {
            LockSupport.parkNanos(startNs + delayNs - System.nanoTime());
        }
        samples.record(System.nanoTime() - startNs, 1);
    }

    @Override
    void verify(Counts counts, long operations) {
        counts.require(Counter.DEADLOCK_VICTIMS, operations);
    }

    /** Takes this node's step. After the last, it returns the time of its error, if it was the victim. */
    @Override
    long serve(long step) {
        if (step == HOLD) {
            failedNs = NOT_THE_VICTIM;
            session.lock(resources[rig.node.id() - 1], LockMode.EXCLUSIVE);
        } else if (step == REQUEST) {
            Resource next = resources[rig.node.id() % NODES];
            waiting = !session.lockAsync(next, LockMode.EXCLUSIVE, LockScope.TRANSACTION, Session.NO_TIMEOUT, 0);
        } else {
            while (waiting) {
                rig.events.poll(this, Session.NO_TIMEOUT);
            }
            session.commit();
        }
        return failedNs;
    }

    @Override
    public void onGranted(Session granted, long token) {
        waiting = false;
    }

    @Override
    public void onFailed(Session failed, long token, InterlockException failure) {
        if (!(failure instanceof DeadlockException)) {
            throw failure;
        }
        failedNs = System.nanoTime();
        waiting = false;
    }

    private void post(int step) {
        for (Wire wire : rig.wires) {
            wire.post(Verb.SERVE, step);
        }
    }

    private long latestAnswer() {
        long latest = NOT_THE_VICTIM;
        for (Wire wire : rig.wires) {
            latest = Math.max(latest, wire.awaitAsleep());
        }
        return latest;
    }
}
