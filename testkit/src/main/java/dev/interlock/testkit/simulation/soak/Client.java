package dev.interlock.testkit.simulation.soak;

import dev.interlock.api.DeadlockException;
import dev.interlock.api.EventHandler;
import dev.interlock.api.InterlockException;
import dev.interlock.api.LimitExceededException;
import dev.interlock.api.LockMode;
import dev.interlock.api.Resource;
import dev.interlock.api.Session;
import java.util.Objects;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** One session that acts at random through the public API, and tells the checkers what it does and hears. */
final class Client implements EventHandler {
    private record Outstanding(Call call, Runnable onGranted) {}

    final int node;
    final Session session;

    private final World world;
    private final LockUser locks;
    private final PinUser pins;
    private @Nullable Outstanding outstanding;
    private long token;
    private boolean isClosed;

    Client(World world, int node) {
        this.world = world;
        this.node = node;
        session = world.cluster.openSession(node, this);
        locks = new LockUser(world, this);
        pins = new PinUser(world, this);
    }

    void act() {
        Action action = world.pick(world.plan.actions);
        if (action == Action.REOPEN) {
            if (world.oneIn(4)) {
                close();
            }
        } else if (outstanding == null) {
            start(action);
        } else if (action == Action.CANCEL) {
            outstanding.call().isCancelled |= session.cancel();
        }
    }

    /** Makes a call, by a function from its token to whether it was granted at once. */
    void ask(Call call, LongPredicate start, Runnable onGranted) {
        outstanding = new Outstanding(call, onGranted);
        world.tell(checker -> checker.onAsked(call));
        try {
            if (start.test(++token)) {
                grant(token);
            }
        } catch (LimitExceededException e) {
            fail(token, e);
        }
    }

    void close() {
        isClosed = true;
        outstanding = null;
        world.live.where(call -> call.owner.equals(this)).forEach(call -> world.tell(checker -> checker.onGone(call)));
        session.close();
    }

    boolean isClosed() {
        return isClosed;
    }

    @Nullable
    Call outstanding() {
        return outstanding == null ? null : outstanding.call();
    }

    boolean hasPins() {
        return pins.hasAny();
    }

    long nowNs() {
        return world.cluster.nowNs();
    }

    long transactionStartNs() {
        return locks.transactionStartNs();
    }

    /** For what the session's own record of its holds and requests says that the engine must answer. */
    void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new Violation(Client.class, this + " " + otherwise);
        }
    }

    @Override
    public void onGranted(Session session, long token) {
        grant(token);
        perhapsActInHandler();
    }

    @Override
    public void onRefused(Session session, long token) {
        fail(token, null);
        perhapsActInHandler();
    }

    @Override
    public void onFailed(Session session, long token, InterlockException failure) {
        fail(token, failure);
        if (failure instanceof DeadlockException && !world.isPaused && world.oneIn(2)) {
            locks.unlockAll();
        }
        perhapsActInHandler();
    }

    @Override
    public void onBlocking(Session session, Resource resource, LockMode wanted) {
        world.tell(checker -> checker.onBast(this, Target.lock(resource, node), wanted));
    }

    @Override
    public String toString() {
        return session.toString();
    }

    private void start(Action action) {
        switch (action) {
            case LOCK -> locks.lock(Session.NO_TIMEOUT);
            case TIMED_LOCK -> locks.lock(world.drawTimeoutNs());
            case TRY_LOCK -> locks.lock(0);
            case UNLOCK -> locks.unlock();
            case SAVEPOINT -> locks.savepoint();
            case ROLL_BACK_SAVEPOINT -> locks.rollBackSavepoint();
            case KEEP_SAVEPOINT -> locks.keepSavepoint();
            case COMMIT -> locks.commit();
            case UNLOCK_ALL -> locks.unlockAll();
            case FENCING_TOKEN -> locks.takeToken();
            case TRANSACTION_ID -> locks.takeTransactionId();
            case AWAIT_TRANSACTION -> locks.awaitTransaction();
            case CREATE -> pins.pin(LockMode.EXCLUSIVE, Call.Form.CREATE);
            case READ -> pins.pin(LockMode.SHARE, Call.Form.WAIT);
            case WRITE -> pins.pin(LockMode.EXCLUSIVE, Call.Form.WAIT);
            case UNPIN -> pins.unpin();
            case CANCEL, REOPEN -> require(!session.cancel(), "cancelled a request that it hadn't made");
        }
    }

    /** What a handler sends takes another path, since it goes out in a batch. */
    private void perhapsActInHandler() {
        if (!world.isPaused && world.oneIn(3)) {
            act();
        }
    }

    private void grant(long token) {
        Outstanding ended = end(token);
        ended.call().isHeld = true;
        world.tell(checker -> checker.onGranted(ended.call()));
        ended.onGranted().run();
    }

    private void fail(long token, @Nullable InterlockException failure) {
        Call call = end(token).call();
        world.tell(checker -> checker.onFailed(call, failure));
        world.tell(checker -> checker.onGone(call));
        require(call.target.isBlock() || !session.holds(call.target.resource(), call.mode), "holds what it was denied");
    }

    private Outstanding end(long token) {
        Outstanding ended = outstanding;
        require(ended != null && token == this.token, "had an outcome for a request that wasn't out");
        outstanding = null;
        return Objects.requireNonNull(ended);
    }
}
