package dev.interlock.engine.messaging;

import dev.interlock.api.Counter;
import dev.interlock.engine.codec.Kind;
import dev.interlock.engine.codec.MessageEncoder;
import dev.interlock.engine.core.Counters;
import dev.interlock.engine.core.NodeContext;
import dev.interlock.engine.core.Scn;
import dev.interlock.engine.spi.Network;
import java.util.Objects;
import java.util.function.IntConsumer;
import org.agrona.CloseHelper;
import org.agrona.DirectBuffer;
import org.jspecify.annotations.Nullable;

/**
 * How a lane's protocols send. Only a broken channel refuses a message, and sending never runs a handler: a message to this very node waits in
 * {@link #loopback}, so local and remote requests run the same code.
 */
public final class Outbox implements AutoCloseable {
    private final int self;
    private final Scn scn;
    private final Counters counters;
    private final int congestedBacklog;
    private final @Nullable PeerOutput[] peers;
    private final MessageQueue loopback = new MessageQueue();
    private final Draft draft = new Draft();
    private long unflushedPeers;

    public Outbox(NodeContext node, Network network, Counters counters) {
        this.counters = counters;
        self = node.self();
        scn = node.scn();
        // Above what a healthy peer can be owed: a release for each lock here, and a grant for each session there.
        congestedBacklog = 2 * (node.settings().maxLocks() + node.settings().maxSessions()) + 4096;
        peers = new PeerOutput[node.nodes()];
        for (int peer = 0; peer < peers.length; peer++) {
            peers[peer] = peer == self ? null : new PeerOutput(network.channel(peer));
        }
    }

    /** Starts the message for the next {@code send}. */
    public MessageEncoder message(Kind kind, long high, long low) {
        return draft.begin(kind, high, low);
    }

    public void send(int node, MessageEncoder message) {
        DirectBuffer bytes = message.scn(scn.current()).buffer();
        if (node == self) {
            loopback.add(bytes, 0, 0);
        } else {
            use(node).send(bytes);
        }
    }

    /** Sends a message that was written elsewhere. */
    public void relay(int node, DirectBuffer buffer, int offset) {
        send(node, draft.copy(buffer, offset));
    }

    /** Sends one message to each node of a set. */
    public void sendToAll(long nodes, MessageEncoder message) {
        for (long rest = nodes; rest != 0; rest &= rest - 1) {
            send(Long.numberOfTrailingZeros(rest), message);
        }
    }

    /** Sends a block and its message. The source is in use until a {@link #flush} reports it. */
    public void sendBlock(int peer, MessageEncoder message, int sourceFrame, int targetFrame) {
        use(peer).sendBlock(message.scn(scn.current()).buffer(), sourceFrame, targetFrame);
    }

    /** Whether a peer has left so much unread that new requests to it should be refused. */
    public boolean isCongested(int peer) {
        return output(peer).backlog() >= congestedBacklog;
    }

    public MessageQueue loopback() {
        return loopback;
    }

    public boolean needsFlush() {
        return unflushedPeers != 0;
    }

    public void flush(IntConsumer onFrameSent) {
        long rest = unflushedPeers;
        unflushedPeers = 0;
        for (; rest != 0; rest &= rest - 1) {
            int peer = Long.numberOfTrailingZeros(rest);
            if (!output(peer).flush(onFrameSent)) {
                unflushedPeers |= 1L << peer;
            }
        }
    }

    @Override
    public void close() {
        loopback.close();
        for (PeerOutput peer : peers) {
            CloseHelper.close(peer);
        }
    }

    private PeerOutput use(int peer) {
        PeerOutput output = output(peer);
        counters.increment(Counter.MESSAGES_SENT);
        unflushedPeers |= 1L << peer;
        return output;
    }

    private PeerOutput output(int peer) {
        return Objects.requireNonNull(peers[peer]);
    }
}
