package dev.interlock.api;

import org.jspecify.annotations.Nullable;

/** A call has failed, and has left nothing behind. Misuse throws the JDK's own exceptions instead. */
public class InterlockException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String sqlState;

    protected InterlockException(String sqlState, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.sqlState = sqlState;
    }

    /** The SQLSTATE that PostgreSQL gives to this kind of failure. */
    public final String sqlState() {
        return sqlState;
    }
}
