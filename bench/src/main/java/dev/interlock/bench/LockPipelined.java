package dev.interlock.bench;

import dev.interlock.api.Counter;
import dev.interlock.api.LockMode;
import dev.interlock.api.LockScope;
import dev.interlock.api.Resource;
import dev.interlock.api.Session;
import dev.interlock.bench.Wire.Verb;

/**
 * One thread keeps 256 sessions busy with remote resources that are never used twice. A lock and an unlock are two
 * operations, as are a message and its answer in the baseline. The clock is read once for each batch.
 */
final class LockPipelined extends Case implements Events {
    private static final int IN_FLIGHT = 256;
    private static final int BATCH = 32 * IN_FLIGHT;

    private final Session[] sessions = new Session[IN_FLIGHT];
    private final Resource resource = new Resource();
    private final long[] keys = new long[BATCH];
    private int sessionsAtWork;
    private int started;
    private int finished;

    LockPipelined(Rig rig) {
        super(rig);
        for (int i = 0; i < IN_FLIGHT; i++) {
            sessions[i] = rig.node.openSession(rig.events);
        }
    }

    @Override
    void run(Samples samples) {
        for (int i = 0; i < BATCH; i++) {
            keys[i] = rig.newKey(Rig.RESPONDER);
        }
        started = 0;
        finished = 0;
        long startNs = System.nanoTime();
        // The handler sets the other sessions going, since what it sends goes out as one batch.
        sessionsAtWork = 1;
        lockNext(sessions[0]);
        while (finished < BATCH) {
            rig.events.poll(this);
        }
        samples.record(System.nanoTime() - startNs, 2 * BATCH);
    }

    @Override
    public void onGranted(Session session, long key) {
        unlock(session, key);
        lockNext(session);
        while (sessionsAtWork < IN_FLIGHT) {
            lockNext(sessions[sessionsAtWork++]);
        }
    }

    @Override
    String baseline() {
        return "bare messages, 256 in flight";
    }

    @Override
    void runBaseline(Samples samples) {
        long startNs = System.nanoTime();
        int sent = 0;
        for (int answered = 0; answered < BATCH; ) {
            for (; sent < Math.min(answered + IN_FLIGHT, BATCH); sent++) {
                rig.wire.send(Verb.ECHO, sent);
            }
            if (!rig.wire.hasUnread()) {
                rig.wire.flush();
            }
            answered += rig.wire.take() ? 1 : 0;
        }
        samples.record(System.nanoTime() - startNs, 2 * BATCH);
    }

    @Override
    void verify(Counts counts, long operations) {
        counts.require(Rig.DRIVER, Counter.LOCK_REMOTE_REQUESTS, operations / 2);
    }

    private void lockNext(Session session) {
        while (started < BATCH) {
            long key = keys[started++];
            resource.setAdvisory(key);
            if (!session.lockAsync(resource, LockMode.EXCLUSIVE, LockScope.TRANSACTION, Session.NO_TIMEOUT, key)) {
                return;
            }
            unlock(session, key);
        }
    }

    private void unlock(Session session, long key) {
        session.unlock(resource.setAdvisory(key), LockMode.EXCLUSIVE);
        finished++;
    }
}
