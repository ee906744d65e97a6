package dev.interlock.api;

/** The request was cancelled, or its thread was interrupted. SQLSTATE 57014. */
public final class CancelledException extends InterlockException {
    private static final long serialVersionUID = 1;

    public CancelledException(String message) {
        super("57014", message, null);
    }
}
