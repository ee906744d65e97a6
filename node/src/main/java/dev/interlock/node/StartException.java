package dev.interlock.node;

import org.jspecify.annotations.Nullable;

/** A node could not start, and has left nothing open. The message gives the cause and the fix. */
public final class StartException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public StartException(String message) {
        super(message);
    }

    public StartException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
