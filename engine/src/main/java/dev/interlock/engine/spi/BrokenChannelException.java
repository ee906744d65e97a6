package dev.interlock.engine.spi;

/** A peer has gone, or has sent something that no correct peer would. */
public final class BrokenChannelException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int peer;

    /** Names the peer by its index. The reason completes "lost node 3: ", as "it closed the connection" does. */
    public BrokenChannelException(int peer, String reason) {
        super(reason);
        this.peer = peer;
    }

    /** The peer's index in the sorted list of node ids. */
    public int peer() {
        return peer;
    }
}
