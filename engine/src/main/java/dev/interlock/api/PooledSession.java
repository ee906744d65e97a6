package dev.interlock.api;

import java.time.Duration;

/** A session that one thread at a time uses for its {@link ClusterLock}s, with the number of its holds. */
final class PooledSession implements AutoCloseable {
    private final Session session;
    private long holds;
    /** Kept, so that a time-out that is used again allocates nothing. */
    private Duration timeout = Duration.ZERO;

    PooledSession(Session session) {
        this.session = session;
    }

    /** Returns false if the time is up first. */
    boolean lock(Resource resource, LockMode mode, long timeoutNs) {
        boolean granted = timeoutNs == 0 ? session.tryLock(resource, mode) : await(resource, mode, timeoutNs);
        holds += granted ? 1 : 0;
        return granted;
    }

    /** Returns false if there was no such hold. */
    boolean unlock(Resource resource, LockMode mode) {
        boolean held = session.unlock(resource, mode);
        holds -= held ? 1 : 0;
        return held;
    }

    boolean isUnused() {
        return holds == 0;
    }

    /** Ends the transaction, so that the next user doesn't inherit its age when a deadlock's victim is chosen. */
    void reset() {
        session.commit();
    }

    @Override
    public void close() {
        session.close();
    }

    private boolean await(Resource resource, LockMode mode, long timeoutNs) {
        if (timeoutNs == Session.NO_TIMEOUT) {
            session.lock(resource, mode);
            return true;
        }
        if (timeout.toNanos() != timeoutNs) {
            timeout = Duration.ofNanos(timeoutNs);
        }
        try {
            session.lock(resource, mode, LockScope.TRANSACTION, timeout);
            return true;
        } catch (TimedOutException _) {
            return false;
        }
    }
}
