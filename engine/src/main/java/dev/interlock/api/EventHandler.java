package dev.interlock.api;

/** Takes the events of an {@link EventQueue}, on the thread that polls it. It may use the sessions freely. */
public interface EventHandler {
    /** The lock is held, or the block is pinned. */
    void onGranted(Session session, long token);

    /** A lock request with a time-out of 0 would have had to wait. By default this is a failure like any other. */
    default void onRefused(Session session, long token) {
        onFailed(session, token, new TimedOutException("the lock is not available"));
    }

    /** The request has ended with what the blocking form would have thrown, and has left nothing behind. */
    void onFailed(Session session, long token, InterlockException failure);

    /**
     * A BAST: someone waits for {@code wanted}, which conflicts with what the session holds. It is a hint that may come
     * after the wait or the hold has ended, and the lock is never taken away.
     *
     * @param resource valid during the call only
     */
    default void onBlocking(Session session, Resource resource, LockMode wanted) {}

    /** The node has stopped, so its sessions' locks protect nothing any more. It is reported once. */
    default void onNodeStopped(NodeStoppedException cause) {}
}
