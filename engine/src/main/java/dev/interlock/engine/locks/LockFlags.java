package dev.interlock.engine.locks;

/** The flags of a lock request. */
public final class LockFlags {
    /** Refuse it rather than queue it. */
    public static final int TRY = 1;
    /** The session wants BASTs. */
    public static final int LISTENS = 2;
    /** The resource won't be asked for again, so its grant isn't worth caching. */
    public static final int ONE_OFF = 4;

    private LockFlags() {}
}
