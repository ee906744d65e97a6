package dev.interlock.engine.locks;

import dev.interlock.engine.codec.Kind;
import dev.interlock.engine.codec.MessageDecoder;
import dev.interlock.engine.messaging.LaneContext;
import dev.interlock.engine.messaging.Outbox;
import dev.interlock.engine.spi.BrokenChannelException;
import dev.interlock.engine.spi.EngineSettings;
import java.util.concurrent.TimeUnit;

/** One lane's lock service: it puts the parts together, and routes each message to the one that takes it. */
public final class LockProtocol implements AutoCloseable {
    private static final long BAST_RETRY_NS = TimeUnit.MILLISECONDS.toNanos(5);

    private final int self;
    private final LockMessageRules rules;
    private final Outbox out;
    private final LockTable table;
    private final WaitQueues queues;
    private final Leases leases;
    private final Basts basts;
    private final Arbiter arbiter;
    private final LockMaster master;
    private final LockRequester requester;
    private final DeadlockWitness witness;
    private long bastRetryNs;

    public LockProtocol(LaneContext lane) {
        EngineSettings settings = lane.node().settings();
        self = lane.node().self();
        rules = new LockMessageRules(lane.node());
        out = lane.out();
        table = new LockTable(lane);
        queues = new WaitQueues(table, lane.node().clock(), settings.deadlockDelayNs());
        leases = new Leases(table, settings.cachedLocks());
        basts = new Basts(lane, table);
        arbiter = new Arbiter(lane, table, queues, leases, basts);
        master = new LockMaster(table, arbiter);
        requester = new LockRequester(lane, table, queues, leases, arbiter);
        witness = new DeadlockWitness(lane, table, queues, arbiter, requester);
    }

    public LeaseWords leaseWords() {
        return leases.words();
    }

    /** Takes a message. A PING or a CONFIRM must come after every command that sessions had submitted before it. */
    public void onMessage(int from, Kind kind, MessageDecoder message) {
        if (from != self) {
            rules.check(from, kind, message);
        }
        switch (kind) {
            case LOCK -> requester.onLock(message);
            case UNLOCK -> requester.onUnlock(message);
            case ACQUIRE -> master.onAcquire(from, message);
            case RELEASE -> master.onRelease(message);
            case GRANT -> requester.onAnswer(message, true);
            case REFUSE -> requester.onAnswer(message, false);
            case BAST -> basts.onBast(message);
            case PING -> pong(from, message);
            case PONG -> arbiter.onPong(from, message);
            case DELEGATE -> requester.onDelegate(message);
            case RECALL -> requester.onRecall(message);
            case ADOPT -> master.onAdopt(from, message);
            case HAND_BACK -> master.onHandBack(from, message);
            case COLLECT -> witness.onCollect(from);
            case CONFIRM -> witness.onConfirm(from, message);
            case PROMOTE -> witness.onPromote(message);
            case REORDERED -> witness.onReordered(message);
            case CYCLE_STEP -> witness.onCycleStep(message);
            case ABORT -> witness.onAbort(message);
            default -> throw new BrokenChannelException(from, "it sent a message of no known kind");
        }
    }

    /** When {@link #onTimer} next has something to do. */
    public long deadlineNs() {
        return basts.hasUndelivered() ? Math.min(bastRetryNs, queues.deadlineNs()) : queues.deadlineNs();
    }

    public void onTimer(long nowNs) {
        witness.onTimer(nowNs);
        if (nowNs >= bastRetryNs) {
            bastRetryNs = nowNs + BAST_RETRY_NS;
            basts.retry();
        }
    }

    /** The entries and owners in use. */
    public int records() {
        return table.entries.size() + table.owners.size();
    }

    @Override
    public void close() {
        table.close();
        leases.close();
    }

    private void pong(int from, MessageDecoder ping) {
        out.send(
                from,
                out.message(Kind.PONG, ping.high(), ping.low())
                        .session(ping.session())
                        .request(ping.request()));
    }
}
