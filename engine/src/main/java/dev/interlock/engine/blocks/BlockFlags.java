package dev.interlock.engine.blocks;

/** The flags of the messages about blocks. */
public final class BlockFlags {
    /** PIN, FETCH: make the block if it doesn't exist. REPLY: it didn't, so start from zeros. */
    public static final int CREATE = 1;
    /** REVOKE: send the bytes. REPLY: they have been written to the offered frame. */
    public static final int BYTES = 2;
    /** REVOKE, REPLY: the requester tells the master when all replies are in. */
    static final int REPORT = 4;
    /** DONE: the copy was dropped, as DROP allowed. */
    static final int DROPPED = 8;
    /** KEEP: no other node has a copy. */
    static final int LAST_COPY = 16;

    private BlockFlags() {}
}
