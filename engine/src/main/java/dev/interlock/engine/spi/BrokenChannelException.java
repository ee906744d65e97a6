package dev.interlock.engine.spi;

import java.io.IOException;

/** A peer has gone, or has sent something that no correct peer would. */
public final class BrokenChannelException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int peer;

    /** Names the peer by its index. The reason completes "lost node 3: ", as "it closed the connection" does. */
    public BrokenChannelException(int peer, String reason) {
        super(reason);
        this.peer = peer;
    }

    /** For a socket that failed, whose message is the reason. */
    public BrokenChannelException(int peer, IOException cause) {
        super(cause.getMessage(), cause);
        this.peer = peer;
    }

    /** Throws unless what a peer has sent meets a condition. */
    public static void require(boolean condition, int peer, String otherwise) {
        if (!condition) {
            throw new BrokenChannelException(peer, otherwise);
        }
    }

    /** Throws unless a frame that a peer has named is in its pool. */
    public static void checkTarget(int peer, int frame, int peerFrames) {
        if (frame < 0 || frame >= peerFrames) {
            throw new BrokenChannelException(peer, "it asked for a block in frame " + frame + " of its " + peerFrames);
        }
    }

    /** The peer's index in the sorted list of node ids. */
    public int peer() {
        return peer;
    }
}
