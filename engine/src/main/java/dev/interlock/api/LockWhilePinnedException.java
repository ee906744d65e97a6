package dev.interlock.api;

/** A lock call would have waited while its session had a block pinned, which no detector sees. SQLSTATE 55000. */
public final class LockWhilePinnedException extends InterlockException {
    private static final long serialVersionUID = 1;

    public LockWhilePinnedException(String message) {
        super("55000", message, null);
    }
}
