package dev.interlock.engine.blocks;

/** How a node holds a block, and how a session pins it. Each includes those before it. */
public final class Access {
    /** N: no copy. */
    public static final int NONE = 0;
    /** S: a current copy, to read. */
    public static final int SHARED = 1;
    /** X: the only current copy, to write. */
    public static final int EXCLUSIVE = 2;

    private Access() {}
}
