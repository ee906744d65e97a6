package dev.interlock.api;

/** The call would pass a limit, which the message names. SQLSTATE 53200. */
public final class LimitExceededException extends InterlockException {
    private static final long serialVersionUID = 1;

    public LimitExceededException(String message) {
        super("53200", message, null);
    }
}
