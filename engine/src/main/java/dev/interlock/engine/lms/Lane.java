package dev.interlock.engine.lms;

import static dev.interlock.engine.directory.Shards.NODE_BITS;

import dev.interlock.api.Counter;
import dev.interlock.engine.blocks.BlockProtocol;
import dev.interlock.engine.codec.Kind;
import dev.interlock.engine.codec.MessageDecoder;
import dev.interlock.engine.core.Counters;
import dev.interlock.engine.core.NodeContext;
import dev.interlock.engine.deadlock.LmdInbox;
import dev.interlock.engine.locks.LockProtocol;
import dev.interlock.engine.messaging.LaneContext;
import dev.interlock.engine.messaging.MessageQueue;
import dev.interlock.engine.messaging.Outbox;
import dev.interlock.engine.spi.BrokenChannelException;
import dev.interlock.engine.spi.Channel;
import dev.interlock.engine.spi.Network;
import dev.interlock.engine.spi.Receiver;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import org.agrona.CloseHelper;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.MessageHandler;

/**
 * The deterministic state machine of some shards. It takes commands, messages and the time, and sends messages. It has
 * one writer at a time, which {@link LaneGate} sees to, and it never blocks or calls the host engine.
 */
final class Lane implements Receiver, AutoCloseable {
    private static final int LOOPBACK_BATCH = 256;
    private static final long FLUSH_RETRY_NS = TimeUnit.MILLISECONDS.toNanos(1);
    private static final Kind[] PEER_KINDS = new Kind[256];

    static {
        Arrays.fill(PEER_KINDS, Kind.NULL_VAL);
        for (Kind kind : Kind.values()) {
            if (kind.value() >= Kind.ACQUIRE.value()) {
                PEER_KINDS[kind.value()] = kind;
            }
        }
    }

    final Commands commands = new Commands();
    final Counters counters = new Counters();
    final LockProtocol locks;
    final BlockProtocol blocks;

    private final NodeContext node;
    private final int index;
    private final Network network;
    private final LmdInbox lmd;
    private final Outbox out;
    private final MessageQueue behindCommands = new MessageQueue();
    private final MessageDecoder decoder = new MessageDecoder();
    private final MessageHandler onCommand =
            (typeId, buffer, offset, length) -> onCommand(Commands.destination(typeId), buffer, offset);
    private final IntConsumer onFrameSent;
    private long dispatched;

    Lane(NodeContext node, int index, Network network, LmdInbox lmd) {
        this.node = node;
        this.index = index;
        this.network = network;
        this.lmd = lmd;
        out = new Outbox(node, network, counters);
        LaneContext context = new LaneContext(node, index, out, counters);
        locks = new LockProtocol(context);
        blocks = new BlockProtocol(context);
        onFrameSent = blocks::onFrameSent;
    }

    /** One duty cycle. It returns how much it did. */
    int work() {
        int work = commands.isEmpty() ? 0 : commands.drain(onCommand);
        work += runBehindCommands();
        work += network.poll(this);
        long deadlineNs = locks.deadlineNs();
        if (deadlineNs != Long.MAX_VALUE) {
            long nowNs = node.clock().nanoTime();
            if (nowNs >= deadlineNs) {
                locks.onTimer(nowNs);
            }
        }
        work += runLoopback();
        flush();
        return work;
    }

    /** Runs a command at once. The caller flushes. */
    void run(DirectBuffer command) {
        onCommand(Commands.THIS_LANE, command, 0);
        runLoopback();
    }

    void flush() {
        if (out.needsFlush()) {
            out.flush(onFrameSent);
        }
    }

    /** Whether {@link #work} has something to do that no channel or command will announce. */
    boolean hasOwnWork() {
        return !out.loopback().isEmpty() || !behindCommands.isEmpty();
    }

    /** When {@link #work} is next due if nothing comes. */
    long deadlineNs() {
        long flushNs = out.needsFlush() ? node.clock().nanoTime() + FLUSH_RETRY_NS : Long.MAX_VALUE;
        return Math.min(flushNs, locks.deadlineNs());
    }

    /** A number that grows with all that the lane does, or -1 if it has anything left to do. */
    long progressIfIdle() {
        return commands.isEmpty() && !hasOwnWork() && deadlineNs() == Long.MAX_VALUE ? dispatched : -1;
    }

    @Override
    public void onMessage(int peer, DirectBuffer buffer, int offset) {
        MessageDecoder message = decode(buffer, offset);
        node.scn().observe(message.scn());
        route(peer, PEER_KINDS[message.kindRaw()], message);
        counters.increment(Counter.MESSAGES_RECEIVED);
    }

    @Override
    public boolean isOffered(int frame) {
        return blocks.isOffered(frame);
    }

    @Override
    public void close() {
        CloseHelper.closeAll(locks, blocks, out, behindCommands, commands);
    }

    private void onCommand(int destination, DirectBuffer buffer, int offset) {
        if (destination == Commands.THIS_LANE) {
            MessageDecoder command = decode(buffer, offset);
            dispatch(node.self(), command.kind(), command);
        } else {
            out.relay(destination, buffer, offset);
            dispatched++;
        }
    }

    private int runLoopback() {
        int work = 0;
        for (MessageQueue loopback = out.loopback(); !loopback.isEmpty() && work < LOOPBACK_BATCH; work++) {
            MessageDecoder message = decode(loopback.take(), 0);
            route(node.self(), message.kind(), message);
        }
        return work;
    }

    /** The answer to a PING or a CONFIRM must reflect each release that has returned, so it waits for the commands. */
    private void route(int from, Kind kind, MessageDecoder message) {
        if ((kind == Kind.PING || kind == Kind.CONFIRM) && !commands.isEmpty()) {
            behindCommands.add(message.buffer(), message.offset(), (commands.end() << NODE_BITS) | from);
        } else {
            dispatch(from, kind, message);
        }
    }

    private int runBehindCommands() {
        int work = 0;
        for (; !behindCommands.isEmpty() && commands.isDrainedTo(behindCommands.peekTag() >>> NODE_BITS); work++) {
            int from = ((int) behindCommands.peekTag()) & ((1 << NODE_BITS) - 1);
            MessageDecoder message = decode(behindCommands.take(), 0);
            dispatch(from, message.kind(), message);
        }
        return work;
    }

    private void dispatch(int from, Kind kind, MessageDecoder message) {
        dispatched++;
        switch (kind) {
            case PIN, ABANDON_PIN, UNPINNED, FETCH, REVOKE, REPLY, MISSING, DONE, EVICT, DROP, KEEP ->
                blocks.onMessage(from, kind, message);
            case SUSPECT, CLAIM, COLLECTED, CONFIRMED, DENIED -> {
                if (node.self() != NodeContext.LMD_NODE) {
                    throw new BrokenChannelException(from, "it took this node for the deadlock detector's");
                }
                lmd.add(from, index, message);
            }
            default -> locks.onMessage(from, kind, message);
        }
    }

    private MessageDecoder decode(DirectBuffer buffer, int offset) {
        return decoder.wrap(buffer, offset, Channel.MESSAGE_BYTES, 0);
    }
}
