package dev.interlock.engine.locks;

import static dev.interlock.engine.spi.BrokenChannelException.require;

import dev.interlock.api.Resource;
import dev.interlock.engine.codec.Kind;
import dev.interlock.engine.codec.MessageDecoder;
import dev.interlock.engine.core.NodeContext;
import dev.interlock.engine.core.SessionIds;
import dev.interlock.engine.messaging.Mastership;

/** Who may send what about locks. A message that passes names only modes, nodes and slots that exist. */
final class LockMessageRules {
    private final NodeContext node;
    private final int nodes;
    private final Mastership mastership;
    private final Resource resource = new Resource();

    LockMessageRules(NodeContext node) {
        this.node = node;
        nodes = node.nodes();
        mastership = new Mastership(node.self(), "resource", this::masterOf);
    }

    void check(int peer, Kind kind, MessageDecoder message) {
        int home = SessionIds.node(message.session());
        boolean isOurs = home == node.self()
                && SessionIds.slot(message.session()) < node.settings().maxSessions();
        boolean needsMode = kind == Kind.ACQUIRE || kind == Kind.CYCLE_STEP;
        require(
                message.mode() >= (needsMode ? 1 : Owners.NO_MODE) && message.mode() <= Modes.COUNT,
                peer,
                "it sent a lock mode that doesn't exist");
        switch (kind) {
            case ACQUIRE, RELEASE, ADOPT -> {
                mastership.requireOurs(peer, message);
                require(home == peer, peer, "it spoke for another node's session");
            }
            case PONG, HAND_BACK -> mastership.requireOurs(peer, message);
            case GRANT, REFUSE, BAST -> {
                mastership.requirePeers(peer, message);
                require(isOurs, peer, "it answered a session that this node can't have");
            }
            case PING, DELEGATE, RECALL -> mastership.requirePeers(peer, message);
            case COLLECT, PROMOTE, REORDERED, CYCLE_STEP, CONFIRM, ABORT -> {
                require(peer == NodeContext.LMD_NODE, peer, "it acted as the deadlock detector, which it isn't");
                require(
                        (kind == Kind.CONFIRM || kind == Kind.ABORT) ? isOurs : home < nodes,
                        peer,
                        "it named a session that can't exist");
            }
            default -> {}
        }
    }

    private int masterOf(MessageDecoder message) {
        return node.shards().masterOf(resource.setBits(message.high(), message.low()));
    }
}
