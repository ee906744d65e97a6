package dev.interlock.api;

import java.lang.foreign.MemorySegment;
import java.time.Duration;

/**
 * A session's reusable handle for pinning one block at a time. While a block is pinned, no other session on any node
 * changes it, and it shows the latest completed write. Numbers are little-endian, and need no alignment.
 *
 * <p>No detector sees pins: a session that takes several must take them in an order that all agree on. Using a handle
 * that isn't pinned throws {@link IllegalStateException}, and going outside the block throws
 * {@link IndexOutOfBoundsException}.
 */
public interface BlockReader extends AutoCloseable {
    /** The size of a block. The host engine owns all of it. */
    int BLOCK_BYTES = 8192;

    /**
     * Pins a block, fetching it from another node if need be.
     *
     * @throws NoSuchBlockException if it was never created
     * @throws LimitExceededException if no frame can be freed for it
     */
    void pin(long file, long block);

    /**
     * Pins a block within a time.
     *
     * @throws TimedOutException if the time is up first
     */
    void pin(long file, long block, Duration timeout);

    /**
     * Asks for a pin without blocking. The session must have been opened with an {@link EventQueue}, which no other thread is polling.
     *
     * @param timeoutNs the longest wait, or {@link Session#NO_TIMEOUT}
     * @return true if the block is pinned now; otherwise the queue reports exactly one outcome, with {@code token}
     */
    boolean pinAsync(long file, long block, long timeoutNs, long token);

    /** Whether this handle has a block pinned. */
    boolean isPinned();

    /** The SCN of the block's last completed write. */
    long version();

    byte getByte(int offset);

    short getShort(int offset);

    int getInt(int offset);

    long getLong(int offset);

    /** Copies bytes out of the block. */
    void getBytes(int offset, byte[] target, int targetOffset, int length);

    /** Copies bytes out of the block. */
    void getBytes(int offset, MemorySegment target, long targetOffset, int length);

    /** Unpins the block, if one is pinned. The handle can then pin another. */
    @Override
    void close();
}
