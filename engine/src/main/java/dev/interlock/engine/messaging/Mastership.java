package dev.interlock.engine.messaging;

import dev.interlock.engine.codec.MessageDecoder;
import dev.interlock.engine.spi.BrokenChannelException;
import java.util.function.ToIntFunction;

/** Checks that a peer's message goes to, or comes from, the master of the resource or block that it is about. */
public final class Mastership {
    private final int self;
    private final String noun;
    private final ToIntFunction<MessageDecoder> masterOf;

    public Mastership(int self, String noun, ToIntFunction<MessageDecoder> masterOf) {
        this.self = self;
        this.noun = noun;
        this.masterOf = masterOf;
    }

    public void requireOurs(int peer, MessageDecoder message) {
        if (masterOf.applyAsInt(message) != self) {
            throw new BrokenChannelException(peer, "it took this node for the master of another's " + noun);
        }
    }

    public void requirePeers(int peer, MessageDecoder message) {
        if (masterOf.applyAsInt(message) != peer) {
            throw new BrokenChannelException(peer, "it acted as the master of another's " + noun);
        }
    }
}
