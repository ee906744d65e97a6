package dev.interlock.testkit.simulation;

/** Sees each message between nodes, to record it or to plant a fault. */
@FunctionalInterface
public interface Tap {
    /** Sees a message just before it and its block arrive. It may change them, or return false to lose them. */
    boolean passes(Message message);
}
