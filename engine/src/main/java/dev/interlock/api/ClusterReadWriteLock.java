package dev.interlock.api;

import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;

/**
 * A resource as a {@link ReadWriteLock}: two {@link ClusterLock}s, in Share and in Exclusive mode.
 *
 * <p>A writer may take the read lock, and so downgrade. A reader may take the write lock too; if two do so at once, one
 * gets a {@link DeadlockException}. Readers that come after a waiting writer queue behind it.
 */
public final class ClusterReadWriteLock implements ReadWriteLock {
    private final Lock readLock;
    private final Lock writeLock;

    /** The resource's value is copied. */
    public ClusterReadWriteLock(Node node, Resource resource) {
        readLock = new ClusterLock(node, resource, LockMode.SHARE);
        writeLock = new ClusterLock(node, resource, LockMode.EXCLUSIVE);
    }

    @Override
    public Lock readLock() {
        return readLock;
    }

    @Override
    public Lock writeLock() {
        return writeLock;
    }
}
