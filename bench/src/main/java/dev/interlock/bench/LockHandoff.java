package dev.interlock.bench;

import dev.interlock.api.Counter;
import dev.interlock.api.LockMode;
import dev.interlock.api.Resource;
import dev.interlock.api.Session;
import dev.interlock.bench.Wire.Verb;

/**
 * From just before a release on the other node until the waiter runs on this one, by the host's one clock. The holder
 * releases once a BAST has shown that the waiter is queued. Each node is the master every second time.
 */
final class LockHandoff extends Case implements Events {
    private static final int BATCH = 32;
    private static final int RELEASE_WHEN_AWAITED = -1;

    private final Session session = rig.isDriver() ? rig.node.openSession() : rig.node.openSession(rig.events);
    private final Resource[] resources = {
        Resource.advisory(rig.newKey(Rig.DRIVER)), Resource.advisory(rig.newKey(Rig.RESPONDER))
    };
    private Resource held = resources[0];
    private boolean awaited;

    LockHandoff(Rig rig) {
        super(rig);
    }

    @Override
    void run(Samples samples) {
        for (int i = 0; i < BATCH; i++) {
            int index = i % resources.length;
            rig.wire.callAsleep(Verb.SERVE, index);
            rig.wire.post(Verb.SERVE, RELEASE_WHEN_AWAITED);
            session.lock(resources[index], LockMode.EXCLUSIVE);
            long grantedNs = System.nanoTime();
            session.unlock(resources[index], LockMode.EXCLUSIVE);
            samples.record(grantedNs - rig.wire.awaitAsleep(), 1);
        }
    }

    @Override
    void verify(Counts counts, long operations) {
        counts.require(Counter.LOCK_WAITS, operations);
    }

    /** Takes the resource with this index, or else releases it and returns the time of that. */
    @Override
    long serve(long step) {
        if (step != RELEASE_WHEN_AWAITED) {
            held = resources[(int) step];
            session.lock(held, LockMode.EXCLUSIVE);
            return 0;
        }
        awaited = false;
        while (!awaited) {
            // The LMS thread brings the BAST, on this same core.
            Thread.yield();
            rig.events.poll(this);
        }
        long releasedNs = System.nanoTime();
        session.unlock(held, LockMode.EXCLUSIVE);
        return releasedNs;
    }

    @Override
    public void onBlocking(Session holder, Resource resource, LockMode wanted) {
        awaited |= resource.equals(held);
    }
}
