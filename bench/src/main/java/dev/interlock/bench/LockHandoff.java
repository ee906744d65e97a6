package dev.interlock.bench;

import dev.interlock.api.Counter;
import dev.interlock.api.LockMode;
import dev.interlock.api.Resource;
import dev.interlock.api.Session;

/**
 * From just before a release on the other node until the waiter runs on this one, by the host's one clock. The holder
 * releases once a BAST has shown that the waiter is queued. Each node is the master every second time.
 */
final class LockHandoff extends Case implements Events {
    private static final int BATCH = 32;

    private final Session session = rig.isDriver() ? rig.node.openSession() : rig.node.openSession(rig.events);
    private final Resource[] resources = {
        Resource.advisory(rig.newKey(Rig.DRIVER)), Resource.advisory(rig.newKey(Rig.RESPONDER))
    };
    private Resource held = resources[0];
    private boolean holding;
    private boolean awaited;
    private long releasedNs;

    LockHandoff(Rig rig) {
        super(rig);
    }

    @Override
    void run(Samples samples) {
        for (int i = 0; i < BATCH; i++) {
            Resource resource = resources[i % resources.length];
            rig.callWhileServing(i % resources.length);
            session.lock(resource, LockMode.EXCLUSIVE);
            long grantedNs = System.nanoTime();
            session.unlock(resource, LockMode.EXCLUSIVE);
            samples.record(grantedNs - rig.callWhileServing(resources.length), 1);
        }
    }

    @Override
    void verify(Counts counts, long operations) {
        counts.require(Counter.LOCK_WAITS, operations);
    }

    /** Takes the resource with this index, if there is one. Returns the time of the last release. */
    @Override
    long serve(long index) {
        if (index < resources.length) {
            held = resources[(int) index];
            session.lock(held, LockMode.EXCLUSIVE);
            holding = true;
        }
        return releasedNs;
    }

    @Override
    void idle() {
        rig.events.poll(this);
        if (awaited) {
            awaited = false;
            holding = false;
            releasedNs = System.nanoTime();
            session.unlock(held, LockMode.EXCLUSIVE);
        }
    }

    @Override
    public void onBlocking(Session holder, Resource resource, LockMode wanted) {
        awaited |= holding && resource.equals(held);
    }
}
