package dev.interlock.api;

/** One running member of the cluster. Any thread may use it. */
public interface Node extends AutoCloseable {
    /** This node's id. */
    int id();

    /**
     * Opens a session for blocking calls.
     *
     * @throws LimitExceededException past {@code sessions.max}
     */
    Session openSession();

    /** Opens a session that may also make non-blocking calls, and that hears when its locks are in someone's way. */
    Session openSession(EventQueue events);

    /** Makes a queue for one event loop. It lasts as long as the node. */
    EventQueue newEventQueue();

    /** The id of the node that masters a resource. */
    int masterOf(Resource resource);

    /** The id of the node that masters a block. */
    int masterOf(long file, long block);

    /** The transport that was chosen for a peer: {@code shm}, {@code verbs} or {@code tcp}. */
    String transportTo(int peerId);

    /** How often something has happened on this node since it started. */
    long count(Counter counter);

    /**
     * Whether the node has nothing to do until the next call or message: not even a deadlock check. A cluster has
     * settled if all its nodes are idle, and it has received as many messages as it has sent, both before and after.
     */
    boolean isIdle();

    /** Stops the node. Calls that wait, and all later ones, throw {@link NodeStoppedException}. */
    @Override
    void close();
}
