package dev.interlock.api;

/** The request was a deadlock's victim. The session keeps its other locks, and others wait until it releases them. SQLSTATE 40P01. */
public final class DeadlockException extends InterlockException {
    private static final long serialVersionUID = 1;

    public DeadlockException(String message) {
        super("40P01", message, null);
    }
}
