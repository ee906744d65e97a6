package dev.interlock.api;

/** No node has created the block. SQLSTATE 58P01. */
public final class NoSuchBlockException extends InterlockException {
    private static final long serialVersionUID = 1;

    public NoSuchBlockException(String message) {
        super("58P01", message, null);
    }
}
