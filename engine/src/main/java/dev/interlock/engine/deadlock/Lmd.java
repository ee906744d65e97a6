package dev.interlock.engine.deadlock;

import static dev.interlock.engine.spi.BrokenChannelException.require;

import dev.interlock.api.Counter;
import dev.interlock.engine.codec.Kind;
import dev.interlock.engine.codec.MessageDecoder;
import dev.interlock.engine.codec.MessageEncoder;
import dev.interlock.engine.core.Counters;
import dev.interlock.engine.core.NodeContext;
import dev.interlock.engine.core.SessionIds;
import dev.interlock.engine.locks.Modes;
import dev.interlock.engine.messaging.Draft;
import java.util.BitSet;
import java.util.List;
import org.agrona.DirectBuffer;

/**
 * The deadlock detector. When a lane reports that a wait has lasted, it copies every queue, looks for cycles, and has
 * each step of one confirmed at its session's own node. Only then does it abort or reorder, and it looks again.
 */
public final class Lmd {
    /** How LMD sends. */
    public interface Courier {
        void send(int node, int lane, DirectBuffer message);
    }

    /** The rest after a round grows with its size, which bounds LMD's share of a core however many wait. */
    private static final long REST_PER_CLAIM_NS = 5_000;

    private final NodeContext node;
    private final LmdInbox inbox;
    private final Courier courier;
    private final Counters counters = new Counters();
    private final Draft draft = new Draft();
    private final Snapshot snapshot;
    private final CycleFinder finder = new CycleFinder();
    private final BitSet denied = new BitSet();
    private List<Cycle> cycles = List.of();
    private int awaitedAnswers;
    private boolean suspicious;
    private long restUntilNs;
    private volatile boolean idle = true;

    public Lmd(NodeContext node, LmdInbox inbox, Courier courier) {
        this.node = node;
        this.inbox = inbox;
        this.courier = courier;
        snapshot = new Snapshot(node.nodes(), node.lanes());
    }

    /** Takes what has come, and starts a round if one is due. It returns how much it did. */
    public int work() {
        idle = false;
        int work = 0;
        for (MessageDecoder message = inbox.take(); message != null; message = inbox.take()) {
            onMessage(message);
            work++;
        }
        if (node.clock().nanoTime() >= deadlineNs()) {
            collect();
            work++;
        }
        idle = !suspicious && awaitedAnswers == 0;
        return work;
    }

    /** When {@link #work} has something to do even if no message comes. */
    public long deadlineNs() {
        return suspicious && awaitedAnswers == 0 ? restUntilNs : Long.MAX_VALUE;
    }

    /** Whether no round is under way or due. Any thread may ask. */
    public boolean isIdle() {
        return inbox.isEmpty() && idle;
    }

    public Counters counters() {
        return counters;
    }

    private void onMessage(MessageDecoder message) {
        switch (message.kind()) {
            case SUSPECT -> suspicious = true;
            case CLAIM -> {
                requireAsked(cycles.isEmpty());
                require(
                        message.mode() >= 0
                                && message.mode() <= Modes.COUNT
                                && SessionIds.node(message.session()) < node.nodes(),
                        inbox.node(),
                        "it listed a mode or a session that can't exist");
                snapshot.add(inbox.node(), inbox.lane(), message);
            }
            case COLLECTED -> {
                requireAsked(cycles.isEmpty());
                onAnswer();
            }
            default -> {
                requireAsked(message.frame() >= 0 && message.frame() < cycles.size());
                if (message.kind() == Kind.DENIED) {
                    denied.set(message.frame());
                }
                onAnswer();
            }
        }
    }

    private void requireAsked(boolean fitsTheRound) {
        require(
                awaitedAnswers > 0 && fitsTheRound,
                inbox.node(),
                "it answered what the deadlock detector hadn't asked");
    }

    private void collect() {
        suspicious = false;
        snapshot.clear();
        awaitedAnswers = node.nodes() * node.lanes();
        MessageEncoder collect = draft.begin(Kind.COLLECT, 0, 0);
        for (int source = 0; source < node.nodes() * node.lanes(); source++) {
            courier.send(source / node.lanes(), source % node.lanes(), collect.buffer());
        }
    }

    private void onAnswer() {
        if (--awaitedAnswers > 0) {
            return;
        }
        if (cycles.isEmpty()) {
            cycles = finder.find(snapshot);
            for (int i = 0; i < cycles.size(); i++) {
                confirm(cycles.get(i), i);
            }
        } else {
            resolveConfirmed();
        }
        if (awaitedAnswers == 0) {
            counters.increment(Counter.DEADLOCK_CHECKS);
            long restNs = node.settings().deadlockDelayNs() / 4 + snapshot.size() * REST_PER_CLAIM_NS;
            restUntilNs = node.clock().nanoTime() + restNs;
        }
    }

    /** Asks each blocker's node whether it still waits, and still has the hold that the snapshot showed. */
    private void confirm(Cycle cycle, int index) {
        for (int step = 0; step < cycle.waits().size(); step++) {
            Claim wait = cycle.waits().get(step);
            Claim blocker = cycle.blockerOf(step);
            MessageEncoder confirm = draft.begin(Kind.CONFIRM, wait.high, wait.low)
                    .session(blocker.session)
                    .request(blocker.request)
                    .modes((short) blockingModes(wait, blocker.session))
                    .frame(index);
            courier.send(SessionIds.node(blocker.session), wait.lane, confirm.buffer());
            awaitedAnswers++;
        }
    }

    /** What a session holds in a wait's way. It is nothing if the session is merely ahead in the queue. */
    private static int blockingModes(Claim wait, long session) {
        Claim claim = wait.first;
        while (claim != null && claim.session != session) {
            claim = claim.next;
        }
        return claim == null ? 0 : claim.heldModes & Modes.conflicts(Modes.bit(wait.wantedMode));
    }

    private void resolveConfirmed() {
        for (int i = denied.nextClearBit(0); i < cycles.size(); i = denied.nextClearBit(i + 1)) {
            Cycle cycle = cycles.get(i);
            if (cycle.isHard()) {
                abort(cycle.waits());
            } else {
                cycle.queues().forEach(this::reorder);
            }
        }
        cycles = List.of();
        denied.clear();
        suspicious = true;
    }

    private void abort(List<Claim> waits) {
        Claim victim = waits.getFirst();
        int victimsNode = SessionIds.node(victim.session);
        for (Claim wait : waits) {
            courier.send(victimsNode, victim.lane, about(Kind.CYCLE_STEP, wait));
        }
        courier.send(victimsNode, victim.lane, about(Kind.ABORT, victim));
    }

    private void reorder(List<Claim> queue) {
        for (Claim wait : queue.reversed()) {
            courier.send(wait.node, wait.lane, about(Kind.PROMOTE, wait));
        }
        Claim first = queue.getFirst();
        courier.send(first.node, first.lane, about(Kind.REORDERED, first));
    }

    private DirectBuffer about(Kind kind, Claim wait) {
        return draft.begin(kind, wait.high, wait.low)
                .session(wait.session)
                .request(wait.request)
                .mode((byte) wait.wantedMode)
                .buffer();
    }
}
