package dev.interlock.engine.session;

import dev.interlock.api.BlockReader;
import dev.interlock.api.BlockWriter;
import dev.interlock.api.LockMode;
import dev.interlock.api.LockScope;
import dev.interlock.api.Resource;
import dev.interlock.api.Session;
import dev.interlock.api.TimedOutException;
import dev.interlock.engine.blocks.Access;
import dev.interlock.engine.core.Counters;
import dev.interlock.engine.core.NodeContext;
import dev.interlock.engine.core.Request;
import dev.interlock.engine.lms.LaneGate;
import dev.interlock.engine.locks.Modes;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The engine's {@link Session}: it keeps the transaction, and gives each call of the API its form. */
final class EngineSession implements Session {
    private static final long TRY = 0;
    private static final long NOT_YET = 0;

    final Caller caller;
    final Counters counters = new Counters();

    private final NodeContext node;
    private final LaneGate[] lanes;
    private final Sessions sessions;
    private final SessionLocks locks;
    private final SessionPins pins = new SessionPins();
    private final Resource transaction = new Resource();
    private int level = Claims.TRANSACTION;
    private long startedAt = NOT_YET;
    private long transactionId = NOT_YET;

    EngineSession(NodeContext node, LaneGate[] lanes, Sessions sessions, long id, @Nullable EventLoop loop) {
        this.node = node;
        this.lanes = lanes;
        this.sessions = sessions;
        caller = new Caller(node, lanes, this, id, loop);
        locks = new SessionLocks(node, lanes, caller, counters);
    }

    /** Saturates, and takes a negative time for none left. */
    static long toNanos(Duration timeout) {
        return Math.max(0, TimeUnit.NANOSECONDS.convert(timeout));
    }

    @Override
    public void lock(Resource resource, LockMode mode, LockScope scope) {
        acquire(resource, mode, scope, NO_TIMEOUT);
    }

    @Override
    public void lock(Resource resource, LockMode mode, LockScope scope, Duration timeout) {
        if (!acquire(resource, mode, scope, toNanos(timeout))) {
            throw new TimedOutException(mode + " on " + resource + " is not available");
        }
    }

    @Override
    public boolean tryLock(Resource resource, LockMode mode, LockScope scope) {
        return acquire(resource, mode, scope, TRY);
    }

    @Override
    public boolean lockAsync(Resource resource, LockMode mode, LockScope scope, long timeoutNs, long token) {
        caller.checkReadyForAsync();
        boolean isTry = timeoutNs <= TRY;
        return hitOrAsk(resource, mode, scope, isTry) || caller.start(isTry ? NO_TIMEOUT : timeoutNs, token);
    }

    @Override
    public boolean unlock(Resource resource, LockMode mode, LockScope scope) {
        caller.checkReady();
        return locks.unlock(resource, mode.number(), levelOf(scope));
    }

    @Override
    public void convert(Resource resource, LockMode from, LockMode to, LockScope scope) {
        caller.checkReady();
        if (!locks.isClaimed(resource, from.number(), levelOf(scope))) {
            throw new IllegalStateException(
                    "can't convert " + from + " on " + resource + ": it isn't held in this scope and savepoint");
        }
        lock(resource, to, scope);
        unlock(resource, from, scope);
    }

    @Override
    public boolean holds(Resource resource, LockMode mode) {
        caller.checkReady();
        return Modes.contains(locks.heldModes(resource), mode.number());
    }

    @Override
    public long fencingToken(Resource resource) {
        caller.checkReady();
        if (locks.heldModes(resource) == 0) {
            throw new IllegalStateException("only a holder of " + resource + " can have a fencing token for it");
        }
        return node.scn().fencingToken();
    }

    @Override
    public void savepoint() {
        caller.checkReady();
        level = Math.incrementExact(level);
    }

    @Override
    public void rollbackSavepoint() {
        locks.releaseFrom(closeSavepoint());
    }

    @Override
    public void keepSavepoint() {
        locks.passDown(closeSavepoint());
    }

    @Override
    public void commit() {
        caller.checkReady();
        endTransaction();
    }

    @Override
    public void unlockAll() {
        commit();
        locks.releaseFrom(Claims.SESSION);
    }

    /** The id's lock is held for the session, so that it outlives savepoints, and goes after all the others. */
    @Override
    public long transactionId() {
        caller.checkReady();
        if (transactionId == NOT_YET) {
            long id = sessions.transactionIds.next();
            lock(transaction.setTransaction(id), LockMode.EXCLUSIVE, LockScope.SESSION);
            transactionId = id;
        }
        return transactionId;
    }

    @Override
    public void awaitTransaction(long id) {
        lock(transaction.setTransaction(id), LockMode.SHARE, LockScope.SESSION);
        unlock(transaction, LockMode.SHARE, LockScope.SESSION);
    }

    @Override
    public BlockReader newReader() {
        caller.checkReady();
        return new ReaderHandle(node, lanes, caller, pins, counters, Access.SHARED);
    }

    @Override
    public BlockWriter newWriter() {
        caller.checkReady();
        return new WriterHandle(node, lanes, caller, pins, counters);
    }

    @Override
    public boolean cancel() {
        return caller.request.end(caller.request.number(), Request.Outcome.CANCELLED);
    }

    @Override
    public void close() {
        if (!caller.isClosed()) {
            caller.close();
            pins.unpinAll();
            endTransaction();
            locks.releaseFrom(Claims.SESSION);
            locks.close();
            sessions.remove(this);
        }
    }

    @Override
    public String toString() {
        return node.describe(caller.request.session());
    }

    /** A try has no time limit: it waits for the master's answer, and never for a holder. */
    private boolean acquire(Resource resource, LockMode mode, LockScope scope, long timeoutNs) {
        caller.checkReady();
        boolean isTry = timeoutNs == TRY;
        return hitOrAsk(resource, mode, scope, isTry) || caller.await(isTry ? NO_TIMEOUT : timeoutNs);
    }

    private boolean hitOrAsk(Resource resource, LockMode mode, LockScope scope, boolean isTry) {
        if (startedAt == NOT_YET) {
            startedAt = node.clock().nanoTime();
        }
        int claimLevel = levelOf(scope);
        if (locks.tryHit(resource, mode.number(), claimLevel)) {
            return true;
        }
        locks.ask(resource, mode.number(), claimLevel, isTry, !pins.isEmpty(), startedAt);
        return false;
    }

    private int levelOf(LockScope scope) {
        return switch (scope) {
            case TRANSACTION -> level;
            case SESSION -> Claims.SESSION;
        };
    }

    private int closeSavepoint() {
        caller.checkReady();
        if (level == Claims.TRANSACTION) {
            throw new IllegalStateException("no savepoint is open");
        }
        return level--;
    }

    private void endTransaction() {
        locks.releaseFrom(Claims.TRANSACTION);
        if (transactionId != NOT_YET) {
            locks.unlock(transaction.setTransaction(transactionId), LockMode.EXCLUSIVE.number(), Claims.SESSION);
        }
        level = Claims.TRANSACTION;
        startedAt = NOT_YET;
        transactionId = NOT_YET;
    }
}
