package dev.interlock.testkit.simulation.soak;

import dev.interlock.api.LockMode;
import dev.interlock.api.LockScope;
import dev.interlock.api.Resource;
import dev.interlock.api.Session;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A client's use of locks, with its own count of what it holds in each scope and savepoint. */
final class LockUser {
    private static final int SESSION = 0;
    private static final int TRANSACTION = 1;
    private static final long NOT_YET = 0;

    /** One count of a hold. Its level is the session's, the transaction's, or a savepoint's above that. */
    private record Count(Call hold, int level) {}

    private final World world;
    private final Client client;
    private final Session session;
    private final List<Count> counts = new ArrayList<>();
    private int level = TRANSACTION;
    private long transactionStartNs = NOT_YET;
    private @Nullable Call transactionLock;

    LockUser(World world, Client client) {
        this.world = world;
        this.client = client;
        session = client.session;
    }

    long transactionStartNs() {
        return transactionStartNs;
    }

    void lock(long timeoutNs) {
        lock(world.pick(world.plan.resources), world.pick(world.plan.modes), timeoutNs);
    }

    void awaitTransaction() {
        List<Resource> all = world.transactions;
        if (!all.isEmpty()) {
            lock(world.pick(all.subList(Math.max(0, all.size() - 3), all.size())), LockMode.SHARE, Session.NO_TIMEOUT);
        }
    }

    /** Sometimes this names a hold of an outer savepoint, which isn't the current one's to give back. */
    void unlock() {
        if (!counts.isEmpty()) {
            Count any = world.pick(counts);
            Call hold = any.hold();
            boolean held = counts.remove(new Count(hold, any.level() == SESSION ? SESSION : level));
            forgetIfUncounted(hold);
            boolean unlocked = session.unlock(hold.target.resource(), hold.mode, scopeOf(any.level()));
            client.require(unlocked == held, "got the wrong answer from unlock");
        }
    }

    void savepoint() {
        level++;
        session.savepoint();
    }

    void rollBackSavepoint() {
        if (level > TRANSACTION) {
            forgetFrom(level--);
            session.rollbackSavepoint();
        }
    }

    void keepSavepoint() {
        if (level > TRANSACTION) {
            level--;
            counts.replaceAll(count -> new Count(count.hold(), Math.min(count.level(), level)));
            session.keepSavepoint();
        }
    }

    void commit() {
        endTransaction(TRANSACTION);
        session.commit();
    }

    void unlockAll() {
        endTransaction(SESSION);
        session.unlockAll();
    }

    void takeToken() {
        if (!counts.isEmpty()) {
            Target target = world.pick(counts).hold().target;
            long token = session.fencingToken(target.resource());
            world.tell(checker -> checker.onToken(client, target, token));
        }
    }

    /** The id is known only once its lock is held, and nobody else can have asked for that. */
    void takeTransactionId() {
        if (transactionLock == null && !world.plan.hasFewLocks) {
            beginTransaction();
            Resource resource = new Resource().setTransaction(world.cluster.transactionId(client.node, session));
            Call call = call(resource, LockMode.EXCLUSIVE, Session.NO_TIMEOUT);
            client.ask(call, _ -> true, () -> transactionLock = call);
            world.transactions.add(resource);
        }
    }

    private void lock(Resource resource, LockMode mode, long timeoutNs) {
        beginTransaction();
        int at = world.oneIn(4) ? SESSION : level;
        Call call = call(resource, mode, timeoutNs);
        for (Count count : counts) {
            if (count.hold().target.equals(call.target) && count.hold().mode == mode) {
                client.require(session.lockAsync(resource, mode, scopeOf(at), timeoutNs, 0), "waits for its own hold");
                counts.add(new Count(count.hold(), at));
                return;
            }
        }
        client.ask(
                call,
                token -> session.lockAsync(resource, mode, scopeOf(at), timeoutNs, token),
                () -> counts.add(new Count(call, at)));
    }

    private Call call(Resource resource, LockMode mode, long timeoutNs) {
        Call.Form form = timeoutNs == 0 || client.hasPins() ? Call.Form.TRY : Call.Form.WAIT;
        return new Call(
                client,
                Target.lock(resource, client.node),
                mode,
                form,
                timeoutNs == 0 ? Session.NO_TIMEOUT : timeoutNs);
    }

    private void beginTransaction() {
        if (transactionStartNs == NOT_YET) {
            transactionStartNs = client.nowNs();
        }
    }

    private void endTransaction(int lowestLevel) {
        forgetFrom(lowestLevel);
        if (transactionLock != null) {
            forgetIfUncounted(transactionLock);
        }
        transactionLock = null;
        transactionStartNs = NOT_YET;
        level = TRANSACTION;
    }

    private void forgetFrom(int lowestLevel) {
        for (int i = counts.size() - 1; i >= 0; i--) {
            if (counts.get(i).level() >= lowestLevel) {
                forgetIfUncounted(counts.remove(i).hold());
            }
        }
    }

    private void forgetIfUncounted(Call hold) {
        if (counts.stream().noneMatch(count -> count.hold().equals(hold))) {
            world.tell(checker -> checker.onGone(hold));
        }
    }

    private static LockScope scopeOf(int level) {
        return level == SESSION ? LockScope.SESSION : LockScope.TRANSACTION;
    }
}
