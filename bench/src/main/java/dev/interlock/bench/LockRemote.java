package dev.interlock.bench;

import dev.interlock.api.Counter;
import dev.interlock.api.LockMode;
import dev.interlock.api.Resource;
import dev.interlock.api.Session;

/** Locks and unlocks a resource that the other node masters. No key is used twice, so no grant is cached. */
final class LockRemote extends Case {
    private static final int BATCH = 256;

    private final Session session = rig.node.openSession();
    private final Resource resource = new Resource();
    private final long[] keys = new long[BATCH];

    LockRemote(Rig rig) {
        super(rig);
    }

    @Override
    void run(Samples samples) {
        for (int i = 0; i < BATCH; i++) {
            keys[i] = rig.newKey(Rig.RESPONDER);
        }
        for (long key : keys) {
            long startNs = System.nanoTime();
            session.lock(resource.setAdvisory(key), LockMode.EXCLUSIVE);
            session.unlock(resource, LockMode.EXCLUSIVE);
            samples.record(System.nanoTime() - startNs, 1);
        }
    }

    @Override
    void verify(Counts counts, long operations) {
        counts.require(Rig.DRIVER, Counter.LOCK_REMOTE_REQUESTS, operations);
    }
}
