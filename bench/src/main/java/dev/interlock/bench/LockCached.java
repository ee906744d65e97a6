package dev.interlock.bench;

import dev.interlock.api.Counter;
import dev.interlock.api.LockMode;
import dev.interlock.api.Resource;
import dev.interlock.api.Session;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** Locks and unlocks resources whose grants are cached, in a shuffled order. The clock is read once for each batch. */
final class LockCached extends Case {
    static final int BATCH = 1024;

    private final Session session = rig.node.openSession();
    private final Resource resource = new Resource();
    private final Map<Resource, ReentrantReadWriteLock> localLocks = new ConcurrentHashMap<>();
    private final long[] keys;
    private int batchStart;

    LockCached(Rig rig, int resources) {
        super(rig);
        keys = new long[resources];
    }

    @Override
    void prepare() {
        Random random = new Random(1);
        for (int i = 0; i < keys.length; i++) {
            // A hit is the same whoever the master is, and a million round trips can take very long.
            long key = rig.newKey(i < BATCH ? Rig.RESPONDER : Rig.DRIVER);
            lockAndUnlock(key);
            localLocks.put(Resource.advisory(key), new ReentrantReadWriteLock());
            int place = random.nextInt(i + 1);
            keys[i] = keys[place];
            keys[place] = key;
        }
        // The cache grows once it sees that the resources come back.
        for (int i = 0; i < 2 * keys.length; i++) {
            lockAndUnlock(keys[i % keys.length]);
        }
    }

    @Override
    void run(Samples samples) {
        int first = nextBatch();
        long startNs = System.nanoTime();
        for (int i = first; i < first + BATCH; i++) {
            lockAndUnlock(keys[i]);
        }
        samples.record(System.nanoTime() - startNs, BATCH);
    }

    @Override
    String baseline() {
        return "ConcurrentHashMap of ReentrantReadWriteLocks";
    }

    @Override
    @SuppressWarnings("LockNotBeforeTry") // Nothing happens under the lock.
    void runBaseline(Samples samples) {
        int first = nextBatch();
        long startNs = System.nanoTime();
        for (int i = first; i < first + BATCH; i++) {
            Lock lock = Objects.requireNonNull(localLocks.get(resource.setAdvisory(keys[i])))
                    .writeLock();
            lock.lock();
            lock.unlock();
        }
        samples.record(System.nanoTime() - startNs, BATCH);
    }

    @Override
    void verify(Counts counts, long operations) {
        counts.require(Rig.DRIVER, Counter.LOCK_HITS, operations);
    }

    private void lockAndUnlock(long key) {
        session.lock(resource.setAdvisory(key), LockMode.EXCLUSIVE);
        session.unlock(resource, LockMode.EXCLUSIVE);
    }

    private int nextBatch() {
        batchStart = (batchStart + BATCH) % keys.length;
        return batchStart;
    }
}
