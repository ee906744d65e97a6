package dev.interlock.api;

import java.time.Duration;

/**
 * One owner of locks and pins, like a PostgreSQL backend. It is always in a transaction.
 *
 * <p>One thread uses a session at a time, and it is bound to none. It has one request outstanding at most: until that
 * ends, only {@link #cancel} may be called, or if it is non-blocking, {@link #close}. A call either returns holding the lock or leaves nothing
 * behind. Holds are counted, so each needs its own {@code unlock}, unless its scope ends first.
 *
 * <p>A call that has to wait may throw {@link DeadlockException}, {@link CancelledException} (on {@link #cancel}, or on
 * an interrupt, whose flag stays set) and {@link NodeStoppedException}. One that would wait for another session while
 * this one has a block pinned throws {@link LockWhilePinnedException}, since no detector sees pins.
 */
public interface Session extends AutoCloseable {
    /** The time-out of a non-blocking call that waits for as long as it takes. */
    long NO_TIMEOUT = Long.MAX_VALUE;

    /** Takes a lock for the transaction, waiting as long as it takes. */
    default void lock(Resource resource, LockMode mode) {
        lock(resource, mode, LockScope.TRANSACTION);
    }

    /** Takes a lock, waiting as long as it takes. */
    void lock(Resource resource, LockMode mode, LockScope scope);

    /**
     * Takes a lock within a time, which includes the round trip to its master. With none left, it is a {@link #tryLock} that throws.
     *
     * @throws TimedOutException if the time is up first
     */
    void lock(Resource resource, LockMode mode, LockScope scope, Duration timeout);

    /** Takes a lock for the transaction, unless that means waiting for another session. */
    default boolean tryLock(Resource resource, LockMode mode) {
        return tryLock(resource, mode, LockScope.TRANSACTION);
    }

    /** Takes a lock, unless that means waiting for another session. It may wait for the master's answer. */
    boolean tryLock(Resource resource, LockMode mode, LockScope scope);

    /**
     * Asks for a lock without blocking. The session must have been opened with an {@link EventQueue}, which no other thread is polling.
     *
     * @param timeoutNs 0 to try, {@link #NO_TIMEOUT}, or the longest wait
     * @return true if the lock is held now; otherwise the queue reports exactly one outcome, with {@code token}
     */
    boolean lockAsync(Resource resource, LockMode mode, LockScope scope, long timeoutNs, long token);

    /** Gives back one of the transaction's holds. */
    default boolean unlock(Resource resource, LockMode mode) {
        return unlock(resource, mode, LockScope.TRANSACTION);
    }

    /**
     * Gives back one hold: for the transaction, one of its current savepoint's, as in PostgreSQL. It doesn't wait for a reply, yet no later {@code try} on
     * any node is refused because of that hold.
     *
     * @return false if there was no such hold
     */
    boolean unlock(Resource resource, LockMode mode, LockScope scope);

    /**
     * Trades one hold for a stronger or weaker one: takes {@code to}, then gives back {@code from}. If it fails,
     * {@code from} is still held.
     */
    void convert(Resource resource, LockMode from, LockMode to, LockScope scope);

    /** Whether the session holds this very mode, in either scope. */
    boolean holds(Resource resource, LockMode mode);

    /**
     * A number for a held resource that is greater than every token of every earlier conflicting holder, on any node,
     * across restarts too. A system outside the cluster can refuse a stale holder by it.
     */
    long fencingToken(Resource resource);

    /** Opens a savepoint, inside any that are open. */
    void savepoint();

    /** Closes the newest savepoint, and releases what was taken in it. */
    void rollbackSavepoint();

    /** Closes the newest savepoint, and passes its locks to the enclosing one. */
    void keepSavepoint();

    /** Releases the transaction's locks, closes its savepoints and begins another. */
    void commit();

    /** As {@link #commit}, and releases the session's own locks too. */
    void unlockAll();

    /** The transaction's id, unique across nodes and restarts. The first call gives it one, and sends no message. */
    long transactionId();

    /** Waits until a transaction, on any node, has ended. For the other forms, lock its resource in Share mode. */
    void awaitTransaction(long transactionId);

    /** Makes a handle that pins blocks to read them. Make it once, and reuse it. */
    BlockReader newReader();

    /** Makes a handle that pins blocks to change them. Make it once, and reuse it. */
    BlockWriter newWriter();

    /**
     * Makes the outstanding request fail with {@link CancelledException}. Any thread may call it. A non-blocking request keeps its place in the queue until its outcome is polled.
     *
     * @return false if there was none, or its outcome was decided already
     */
    boolean cancel();

    /** Withdraws an outstanding non-blocking request, with no event, and releases every pin and lock. */
    @Override
    void close();
}
