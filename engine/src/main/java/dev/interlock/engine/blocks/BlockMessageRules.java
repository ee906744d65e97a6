package dev.interlock.engine.blocks;

import static dev.interlock.engine.spi.BrokenChannelException.require;

import dev.interlock.engine.codec.Kind;
import dev.interlock.engine.codec.MessageDecoder;
import dev.interlock.engine.core.NodeContext;
import dev.interlock.engine.messaging.Mastership;

/** Who may send what about blocks. A frame's number is checked by the channel that is asked to write there. */
final class BlockMessageRules {
    private final NodeContext node;
    private final int nodes;
    private final Mastership mastership;

    BlockMessageRules(NodeContext node) {
        this.node = node;
        nodes = node.nodes();
        mastership = new Mastership(node.self(), "block", this::masterOf);
    }

    void check(int peer, Kind kind, MessageDecoder message) {
        switch (kind) {
            case FETCH -> {
                mastership.requireOurs(peer, message);
                requireAccess(peer, message, Access.SHARED);
            }
            case REVOKE -> {
                mastership.requirePeers(peer, message);
                requireAccess(peer, message, Access.NONE);
                require(
                        message.node() >= 0 && message.node() < nodes && message.node() != node.self(),
                        peer,
                        "it revoked a block for a node that is no peer");
            }
            case EVICT -> mastership.requireOurs(peer, message);
            case MISSING, DROP, KEEP -> mastership.requirePeers(peer, message);
            default -> {}
        }
    }

    /** A fetch asks for S or X, and a revocation leaves N or S. */
    private static void requireAccess(int peer, MessageDecoder message, int lower) {
        require(message.mode() == lower || message.mode() == lower + 1, peer, "it sent an impossible block access");
    }

    private int masterOf(MessageDecoder message) {
        return node.shards().masterOf(message.high(), message.low());
    }
}
