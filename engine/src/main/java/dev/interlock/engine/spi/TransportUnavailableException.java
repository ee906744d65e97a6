package dev.interlock.engine.spi;

/** A transport can't work on this machine, or with one peer. The message says why, and how to mend it. */
public final class TransportUnavailableException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public TransportUnavailableException(String reason) {
        super(reason);
    }
}
