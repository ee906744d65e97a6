package dev.interlock.api;

/** The time was up before the lock or the block came. SQLSTATE 55P03. */
public final class TimedOutException extends InterlockException {
    private static final long serialVersionUID = 1;

    public TimedOutException(String message) {
        super("55P03", message, null);
    }
}
