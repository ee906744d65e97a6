package dev.interlock.api;

import org.jspecify.annotations.Nullable;

/** The node was closed, lost a peer or met a fatal error. Its locks protect nothing any more. SQLSTATE 57P01. */
public final class NodeStoppedException extends InterlockException {
    private static final long serialVersionUID = 1;

    public NodeStoppedException(String message, @Nullable Throwable cause) {
        super("57P01", message, cause);
    }
}
