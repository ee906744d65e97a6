package dev.interlock.engine.locks;

import static dev.interlock.shm.Slab.NONE;

import dev.interlock.api.Counter;
import dev.interlock.api.DeadlockException;
import dev.interlock.api.Resource;
import dev.interlock.engine.codec.Kind;
import dev.interlock.engine.codec.MessageDecoder;
import dev.interlock.engine.core.Counters;
import dev.interlock.engine.core.NodeContext;
import dev.interlock.engine.core.Request;
import dev.interlock.engine.messaging.LaneContext;
import dev.interlock.engine.messaging.Outbox;

/** A lane's part in deadlock detection: it shows LMD its queues, confirms what LMD saw, and carries out the verdict. */
final class DeadlockWitness {
    private final NodeContext node;
    private final LockTable table;
    private final GrdEntries entries;
    private final Owners owners;
    private final WaitQueues queues;
    private final Arbiter arbiter;
    private final LockRequester requester;
    private final Outbox out;
    private final Counters counters;
    private final StringBuilder cycle = new StringBuilder();

    DeadlockWitness(LaneContext lane, LockTable table, WaitQueues queues, Arbiter arbiter, LockRequester requester) {
        this.table = table;
        this.queues = queues;
        this.arbiter = arbiter;
        this.requester = requester;
        node = lane.node();
        entries = table.entries;
        owners = table.owners;
        out = lane.out();
        counters = lane.counters();
    }

    void onTimer(long nowNs) {
        if (queues.takeDue(nowNs)) {
            out.send(NodeContext.LMD_NODE, out.message(Kind.SUSPECT, 0, 0));
        }
    }

    /** Lists each queue: the holders that are in someone's way, then the waiters in order. */
    void onCollect(int lmd) {
        for (int entry = queues.firstContended(); entry != NONE; entry = entries.contended.next(entry)) {
            int blocking = Modes.conflicts(entries.awaitedModes(entry));
            for (int owner = entries.firstOwner(entry); owner != NONE; owner = owners.siblings.next(owner)) {
                if (!owners.isQueued(owner) && (owners.held(owner) & blocking) != 0) {
                    out.send(lmd, table.message(Kind.CLAIM, entry, owner).mode((byte) Owners.NO_MODE));
                }
            }
            for (int waiter = entries.firstWaiter(entry); waiter != NONE; waiter = owners.line.next(waiter)) {
                out.send(lmd, table.message(Kind.CLAIM, entry, waiter));
            }
        }
        out.send(lmd, out.message(Kind.COLLECTED, 0, 0));
    }

    /** A waiting session can neither take nor release, so a hold that it has now, it has had throughout the wait. */
    void onConfirm(int lmd, MessageDecoder confirm) {
        Request request = node.requests().of(confirm.session());
        int owner = table.findOwner(confirm);
        boolean holds = confirm.modes() == 0 || (owner != NONE && (owners.held(owner) & confirm.modes()) != 0);
        boolean confirmed = holds && request != null && request.isWaiting(confirm.request());
        out.send(
                lmd, out.message(confirmed ? Kind.CONFIRMED : Kind.DENIED, 0, 0).frame(confirm.frame()));
    }

    void onPromote(MessageDecoder promote) {
        int owner = table.findOwner(promote);
        if (owners.isAsking(owner, promote.request()) && owners.isQueued(owner) && isWhole(owners.entry(owner))) {
            queues.moveToFront(owners.entry(owner), owner);
        }
    }

    void onReordered(MessageDecoder reordered) {
        int entry = table.findEntry(reordered);
        if (entry != NONE && isWhole(entry)) {
            counters.increment(Counter.QUEUE_REORDERS);
            arbiter.wake(entry);
        }
    }

    void onCycleStep(MessageDecoder step) {
        String session = node.describe(step.session());
        if (!cycle.isEmpty()) {
            cycle.append(session).append(";");
        }
        cycle.append("\n  ").append(session).append(" waits for ").append(Modes.named(step.mode()));
        cycle.append(" on ")
                .append(new Resource().setBits(step.high(), step.low()))
                .append(", held by ");
    }

    void onAbort(MessageDecoder abort) {
        String victim = node.describe(abort.session());
        String message = "deadlock detected; the victim is " + victim + ", the youngest:" + cycle + victim;
        cycle.setLength(0);
        int owner = table.findOwner(abort);
        if (owners.isAsking(owner, abort.request())
                && node.requests().fail(abort.session(), abort.request(), () -> new DeadlockException(message))) {
            counters.increment(Counter.DEADLOCK_VICTIMS);
            requester.release(owner, Modes.ALL);
        }
    }

    /** Whether a queue isn't halfway through being adopted from a delegate. */
    private boolean isWhole(int entry) {
        return entries.delegates(entry) == 0;
    }
}
