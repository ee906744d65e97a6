package dev.interlock.api;

import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;

/**
 * One mode of a resource as a {@link Lock}: fair, reentrant, and owned by the thread that locks it. Platform and virtual
 * threads may share one.
 *
 * <p>All the adapters of one node that a thread holds share one session. So two for one resource don't block each other
 * on one thread, and a deadlock between them throws {@link DeadlockException} in the thread whose first hold is the
 * newest. A thread that holds none has no session. Past {@code sessions.max}, it waits for one as for the lock.
 *
 * <p>Any method throws {@link NodeStoppedException} once the node has stopped.
 */
public final class ClusterLock implements Lock {
    /** A time shorter than this may be up before the master has had a chance to say that the lock is free. */
    private static final long SHORT_NS = TimeUnit.MILLISECONDS.toNanos(100);

    private final ThreadSessions sessions;
    private final Resource resource;
    private final LockMode mode;

    /** A lock in Exclusive mode. The resource's value is copied. */
    public ClusterLock(Node node, Resource resource) {
        this(node, resource, LockMode.EXCLUSIVE);
    }

    /** A lock in any mode. The resource's value is copied. */
    public ClusterLock(Node node, Resource resource, LockMode mode) {
        this.resource = new Resource().setBits(resource.high(), resource.low());
        this.mode = Objects.requireNonNull(mode);
        sessions = ThreadSessions.of(node);
    }

    /** An interrupt doesn't end the wait, and its flag stays set. It does send the thread to the back of the queue. */
    @Override
    public void lock() {
        acquireUninterruptibly(Session.NO_TIMEOUT);
    }

    @Override
    public void lockInterruptibly() throws InterruptedException {
        acquire(Session.NO_TIMEOUT);
    }

    /** It never waits for a holder, but may wait for the master's answer. */
    @Override
    public boolean tryLock() {
        return acquireUninterruptibly(0);
    }

    /** With less than 100 ms, it doesn't give up before the master has answered, so a free lock is always taken. */
    @Override
    public boolean tryLock(long time, TimeUnit unit) throws InterruptedException {
        long timeoutNs = Math.max(0, unit.toNanos(time));
        return acquire(timeoutNs) || (timeoutNs > 0 && timeoutNs < SHORT_NS && acquire(0));
    }

    @Override
    public void unlock() {
        PooledSession session = sessions.current();
        try {
            if (session == null || !session.unlock(resource, mode)) {
                throw new IllegalMonitorStateException("this thread doesn't hold " + this);
            }
        } finally {
            sessions.detachIfUnused();
        }
    }

    /** Not supported. */
    @Override
    public Condition newCondition() {
        throw new UnsupportedOperationException("a cluster lock has no conditions");
    }

    @Override
    public String toString() {
        return mode + " on " + resource;
    }

    private boolean acquireUninterruptibly(long timeoutNs) {
        boolean interrupted = false;
        try {
            while (true) {
                // Cleared first, so that a flag that is set already costs no exception.
                interrupted |= Thread.interrupted();
                try {
                    return acquire(timeoutNs);
                } catch (InterruptedException _) {
                    interrupted = true;
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private boolean acquire(long timeoutNs) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        try {
            long leftNs = sessions.attach(timeoutNs);
            PooledSession session = sessions.current();
            return session != null && session.lock(resource, mode, leftNs);
        } catch (CancelledException cancelled) {
            // Nobody else can reach the session, so the cause was an interrupt.
            Thread.interrupted();
            throw new InterruptedException(cancelled.getMessage());
        } finally {
            sessions.detachIfUnused();
        }
    }
}
