package dev.interlock.node;

import java.util.Locale;

/** The setting {@code transport}. One that is named outright fails loudly, and never falls back. */
public enum TransportChoice {
    /** For each peer, the first of the others that works with it. */
    AUTO,
    /** Shared memory, between processes on one host. */
    SHM,
    /** RDMA through libibverbs. */
    VERBS,
    /** TCP, which works everywhere. */
    TCP;

    /** The name as settings and messages spell it. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
