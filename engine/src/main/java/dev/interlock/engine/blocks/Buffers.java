package dev.interlock.engine.blocks;

import dev.interlock.engine.codec.MessageDecoder;
import dev.interlock.shm.KeyedSlab;
import dev.interlock.shm.Links;

/**
 * A descriptor for each block that a lane caches or is fetching, with the latch word through which sessions pin it.
 *
 * <p>The latch is {@code | closed: 1 | access: 2 | writers: 24 | readers: 24 |}. Access and pins share the word, so a
 * pin that succeeds can't have missed a downgrade. Only the lane changes access, after it has closed the word: from
 * then on the pins can only fall, until it opens the word or pins for a waiter itself.
 *
 * <pre>
 *  20 frame | 24 latch | 32 version | 40 first waiter
 *  44 fetching | 45 replies so far | 46 owed | 48 links of the shared copies
 *  56 revocation's target frame | 60 revoking | 61 its requester | 62 its access | 63 its flags | 64 its replies
 * </pre>
 */
public final class Buffers extends KeyedSlab {
    private static final long READER = 1;
    private static final long WRITER = 1L << 24;
    private static final int ACCESS_SHIFT = 48;
    private static final long ACCESS = 3L << ACCESS_SHIFT;
    private static final long CLOSED = 1L << 50;
    private static final long PINS = (1L << ACCESS_SHIFT) - 1;
    private static final long READERS = WRITER - 1;
    private static final long WRITERS = PINS & ~READERS;

    private static final int FRAME = FIELDS;
    private static final int LATCH = 24;
    private static final int VERSION = 32;
    private static final int FIRST_WAITER = 40;
    private static final int FETCHING = 44;
    private static final int REPLIES = 45;
    private static final int OWED = 46;
    private static final int REVOKE_FRAME = 56;
    private static final int REVOKING = 60;
    private static final int REVOKE_NODE = 61;
    private static final int REVOKE_ACCESS = 62;
    private static final int REVOKE_FLAGS = 63;
    private static final int REVOKE_REPLIES = 64;

    /** What {@link #frame} gives for a buffer that has none. */
    public static final int NO_FRAME = -1;

    final Links evictable = new Links(this, 48);

    /** The lane must never have more than {@code buffers} at once, since the slab may not move. */
    public Buffers(int buffers) {
        super(128, buffers);
    }

    /**
     * For a session: pins a buffer if that passes nobody. The buffer may have been reused since it was found, so the
     * caller checks its key afterwards.
     */
    public boolean tryPin(int buffer, int access) {
        long latch;
        do {
            latch = getLongVolatile(buffer, LATCH);
            if ((latch & CLOSED) != 0 || !admits(latch, access)) {
                return false;
            }
        } while (!compareAndSetLong(buffer, LATCH, latch, latch + unit(access)));
        return true;
    }

    /** Pins with no check: for the lane, or for a session whose own pin already covers this one. */
    public void forcePin(int buffer, int access) {
        getAndAddLong(buffer, LATCH, unit(access));
    }

    /** For a session: unpins, and returns whether the lane was waiting for that and must be told. */
    public boolean unpin(int buffer, int access) {
        long latch = getAndAddLong(buffer, LATCH, -unit(access)) - unit(access);
        return (latch & CLOSED) != 0 && (latch & (access == Access.EXCLUSIVE ? WRITERS : PINS)) == 0;
    }

    /** For the lane: stops new pins. */
    public void closeLatch(int buffer) {
        if ((getLongVolatile(buffer, LATCH) & CLOSED) == 0) {
            getAndAddLong(buffer, LATCH, CLOSED);
        }
    }

    /** For the lane: opens a closed latch, which publishes the frame and its bytes to whoever pins next. */
    public void openLatch(int buffer) {
        getAndAddLong(buffer, LATCH, -CLOSED);
    }

    /** For the lane, with the latch closed: whether the pins fit an access of {@code kept}. */
    public boolean canLowerTo(int buffer, int kept) {
        return (getLongVolatile(buffer, LATCH) & (kept == Access.SHARED ? WRITERS : PINS)) == 0;
    }

    /** For the lane, with the latch closed. */
    public void access(int buffer, int access) {
        getAndAddLong(buffer, LATCH, (long) (access - access(buffer)) << ACCESS_SHIFT);
    }

    int access(int buffer) {
        return access(getLongVolatile(buffer, LATCH));
    }

    /** For the lane, with the latch closed: whether the access and the pins allow one more pin. */
    boolean admits(int buffer, int access) {
        return admits(getLongVolatile(buffer, LATCH), access);
    }

    /** The frame's number in the pool. It stays the same while the buffer is pinned. */
    public int frame(int buffer) {
        return getInt(buffer, FRAME) - 1;
    }

    void frame(int buffer, int frame) {
        putInt(buffer, FRAME, frame + 1);
    }

    public long version(int buffer) {
        return getLong(buffer, VERSION);
    }

    /** For a writer that has it pinned, or for the lane while nobody has. */
    public void version(int buffer, long scn) {
        putLong(buffer, VERSION, scn);
    }

    int firstWaiter(int buffer) {
        return getInt(buffer, FIRST_WAITER);
    }

    void firstWaiter(int buffer, int waiter) {
        putInt(buffer, FIRST_WAITER, waiter);
    }

    /** The access that has been asked of the master, or {@link Access#NONE}. */
    int fetching(int buffer) {
        return getByte(buffer, FETCHING);
    }

    void fetching(int buffer, int access) {
        putByte(buffer, FETCHING, access);
        putByte(buffer, REPLIES, 0);
    }

    /** Whether nobody here pins, awaits or is fetching the block. With the latch open, that may change at once. */
    boolean isIdle(int buffer) {
        return firstWaiter(buffer) == NONE && fetching(buffer) == Access.NONE && canLowerTo(buffer, Access.NONE);
    }

    /** Counts a reply to the fetch, and returns how many there have been. */
    int countReply(int buffer) {
        putByte(buffer, REPLIES, getByte(buffer, REPLIES) + 1);
        return getByte(buffer, REPLIES);
    }

    /** Whether the block was fetched for a waiter that hasn't had it yet. */
    boolean isOwed(int buffer) {
        return getByte(buffer, OWED) != 0;
    }

    void owed(int buffer, boolean owed) {
        putByte(buffer, OWED, owed ? 1 : 0);
    }

    boolean isRevoking(int buffer) {
        return getByte(buffer, REVOKING) != 0;
    }

    /** Keeps a revocation until the pins allow it. The master sends one at a time. */
    void parkRevocation(int buffer, MessageDecoder revoke) {
        putByte(buffer, REVOKING, 1);
        putInt(buffer, REVOKE_FRAME, revoke.frame());
        putByte(buffer, REVOKE_NODE, revoke.node());
        putByte(buffer, REVOKE_ACCESS, revoke.mode());
        putByte(buffer, REVOKE_FLAGS, revoke.flags());
        putByte(buffer, REVOKE_REPLIES, revoke.replies());
    }

    void endRevocation(int buffer) {
        putByte(buffer, REVOKING, 0);
    }

    int revocationFrame(int buffer) {
        return getInt(buffer, REVOKE_FRAME);
    }

    int revocationNode(int buffer) {
        return getByte(buffer, REVOKE_NODE);
    }

    /** The access that this node keeps. */
    int revocationAccess(int buffer) {
        return getByte(buffer, REVOKE_ACCESS);
    }

    int revocationFlags(int buffer) {
        return getByte(buffer, REVOKE_FLAGS);
    }

    int revocationReplies(int buffer) {
        return getByte(buffer, REVOKE_REPLIES);
    }

    private static boolean admits(long latch, int access) {
        return access(latch) >= access && (latch & (access == Access.EXCLUSIVE ? PINS : WRITERS)) == 0;
    }

    private static int access(long latch) {
        return (int) ((latch & ACCESS) >>> ACCESS_SHIFT);
    }

    private static long unit(int access) {
        return access == Access.EXCLUSIVE ? WRITER : READER;
    }
}
