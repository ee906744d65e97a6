package dev.interlock.api;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Lends one node's sessions to the threads that hold or await its {@link ClusterLock}s. */
final class ThreadSessions {
    /** The rest are closed, so that a burst of threads doesn't keep {@code sessions.max} from the host engine. */
    private static final int MOST_IDLE = 256;

    /** Nothing tells a thread that waits for a session that the node has stopped, so it looks. */
    private static final long STOP_CHECK_NS = TimeUnit.SECONDS.toNanos(1);

    /** Weak keys wouldn't do, since a session refers to its node. Stopped nodes go when another is added. */
    private static final IdentityHashMap<Node, ThreadSessions> OF_NODE = new IdentityHashMap<>();

    private final Node node;

    @SuppressWarnings("ThreadLocalUsage") // There is one for each node, and it holds nothing between uses.
    private final ThreadLocal<@Nullable PooledSession> lent = new ThreadLocal<>();

    private final Deque<PooledSession> idle = new ArrayDeque<>();
    private int inUse;

    private ThreadSessions(Node node) {
        this.node = node;
    }

    static ThreadSessions of(Node node) {
        synchronized (OF_NODE) {
            if (!OF_NODE.containsKey(node)) {
                OF_NODE.keySet().removeIf(ThreadSessions::hasStopped);
            }
            return OF_NODE.computeIfAbsent(node, ThreadSessions::new);
        }
    }

    /** The calling thread's session, if it has one. */
    @Nullable
    PooledSession current() {
        return lent.get();
    }

    /** Gives the calling thread a session, unless it has one or the time is up first. It returns the time left. */
    long attach(long timeoutNs) throws InterruptedException {
        return current() == null ? borrow(timeoutNs) : timeoutNs;
    }

    /** Takes the calling thread's session back if it holds nothing. */
    void detachIfUnused() {
        PooledSession session = current();
        if (session != null && session.isUnused()) {
            // Unlike remove, this keeps the thread's entry for its next use.
            lent.set(null);
            try {
                session.reset();
            } finally {
                giveBack(session);
            }
        }
    }

    private synchronized long borrow(long timeoutNs) throws InterruptedException {
        long leftNs = timeoutNs;
        PooledSession session = take();
        while (session == null && leftNs > 0) {
            long startNs = System.nanoTime();
            TimeUnit.NANOSECONDS.timedWait(this, Math.min(leftNs, STOP_CHECK_NS));
            leftNs = leftNs == Session.NO_TIMEOUT ? leftNs : Math.max(0, leftNs - (System.nanoTime() - startNs));
            session = take();
        }
        lent.set(session);
        return leftNs;
    }

    /** Null if the node has no session to spare until a thread gives one back. */
    private @Nullable PooledSession take() {
        try {
            PooledSession session = idle.isEmpty() ? new PooledSession(node.openSession()) : idle.pop();
            inUse++;
            return session;
        } catch (LimitExceededException full) {
            if (inUse > 0) {
                return null;
            }
            notifyAll();
            throw full;
        } catch (NodeStoppedException stopped) {
            notifyAll();
            throw stopped;
        }
    }

    private synchronized void giveBack(PooledSession session) {
        inUse--;
        if (idle.size() < MOST_IDLE) {
            idle.push(session);
        } else {
            session.close();
        }
        notify();
    }

    private static boolean hasStopped(Node node) {
        try {
            node.openSession().close();
            return false;
        } catch (InterlockException failure) {
            return failure instanceof NodeStoppedException;
        }
    }
}
