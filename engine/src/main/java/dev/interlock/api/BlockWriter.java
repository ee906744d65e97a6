package dev.interlock.api;

import java.lang.foreign.MemorySegment;

/**
 * A handle whose pin excludes every other session on every node. Others see its changes once it is closed.
 *
 * <p>A session may pin a block again that it has pinned already, except to write one that it has pinned only to read:
 * that would wait for itself, so it throws {@link IllegalStateException}.
 */
public interface BlockWriter extends BlockReader {
    /**
     * Pins a block and fills it with zeros, whether or not it existed. No other session sees it before the unpin. If
     * the call is cancelled, a block that didn't exist may be left as zeros.
     */
    void create(long file, long block);

    /** The non-blocking form of {@link #create}: see {@link #pinAsync}. */
    boolean createAsync(long file, long block, long token);

    void putByte(int offset, byte value);

    void putShort(int offset, short value);

    void putInt(int offset, int value);

    void putLong(int offset, long value);

    /** Copies bytes into the block. */
    void putBytes(int offset, byte[] source, int sourceOffset, int length);

    /** Copies bytes into the block. */
    void putBytes(int offset, MemorySegment source, long sourceOffset, int length);
}
