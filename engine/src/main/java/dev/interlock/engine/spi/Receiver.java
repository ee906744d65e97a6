package dev.interlock.engine.spi;

import org.agrona.DirectBuffer;

/** Takes what a {@link Channel} delivers. A peer is named by its index in the sorted list of node ids. */
public interface Receiver {
    /** Takes one message of {@link Channel#MESSAGE_BYTES}. The buffer is valid during the call only. */
    void onMessage(int peer, DirectBuffer buffer, int offset);

    /**
     * Whether a block is awaited in {@code frame}, which may be any number. A transport that writes arriving blocks
     * itself asks first, and breaks the channel if the answer is no.
     */
    boolean isOffered(int frame);
}
