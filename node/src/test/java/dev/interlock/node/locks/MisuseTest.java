package dev.interlock.node.locks;

import static dev.interlock.api.LockMode.ACCESS_SHARE;
import static dev.interlock.api.LockMode.EXCLUSIVE;
import static dev.interlock.api.LockMode.SHARE;
import static dev.interlock.api.LockScope.TRANSACTION;
import static dev.interlock.api.Session.NO_TIMEOUT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.interlock.api.BlockWriter;
import dev.interlock.api.NodeStoppedException;
import dev.interlock.api.Resource;
import dev.interlock.api.Session;
import dev.interlock.node.TestCluster;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each mistake throws, and the lock that the session holds meanwhile is as it was. */
class MisuseTest extends LockFixture {
    private Session session;

    @BeforeEach
    void holdALock() throws Exception {
        start(2);
        session = session(1);
        session.lock(ORDERS, EXCLUSIVE);
    }

    @Test
    void callsThatFitNoHold() {
        assertIllegal(session::rollbackSavepoint, "no savepoint is open");
        assertIllegal(session::keepSavepoint, "no savepoint is open");
        assertIllegal(() -> session.convert(ORDERS, SHARE, ACCESS_SHARE, TRANSACTION), "it isn't held");
        assertIllegal(() -> session.fencingToken(ITEMS), "only a holder");
        assertIllegal(() -> session.lockAsync(ITEMS, SHARE, TRANSACTION, 0, 0), "EventQueue");
        assertThat(session.unlock(ORDERS, SHARE)).isFalse();
        assertThat(session.unlock(ITEMS, EXCLUSIVE)).isFalse();
        assertIntact();
    }

    @Test
    void wrongArguments() {
        List<Runnable> nulls = List.of(
                () -> session.lock(null, SHARE),
                () -> session.lock(ITEMS, null),
                () -> session.lock(ITEMS, SHARE, null),
                () -> session.lock(ITEMS, SHARE, TRANSACTION, null),
                () -> session.convert(ORDERS, EXCLUSIVE, null, TRANSACTION),
                () -> session.unlock(ORDERS, EXCLUSIVE, null));
        nulls.forEach(call -> assertThatThrownBy(call::run).isInstanceOf(NullPointerException.class));
        assertThatThrownBy(() -> node(1).openSession(node(2).newEventQueue()))
                .isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> new Resource().setHost(0, 0, 0, 0)).isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> new Resource().setObject(0, 0, 0, -1)).isInstanceOf(IllegalArgumentException.class);
        assertIntact();
    }

    @Test
    void transactionIdsThatWereNeverGivenOutHaveEnded() {
        for (long id : new long[] {0, -1, Long.MIN_VALUE, Long.MAX_VALUE, 63}) {
            session.awaitTransaction(id);
        }
        assertIntact();
    }

    @Test
    void callsWhileARequestIsOutstanding() {
        Events events = new Events(node(2));
        Session waiter = node(2).openSession(events.queue);
        assertThat(waiter.lockAsync(ORDERS, SHARE, TRANSACTION, NO_TIMEOUT, 1)).isFalse();

        everyCallOf(waiter).forEach(call -> assertIllegal(call, "has a request outstanding"));

        session.commit();
        assertThat(events.take(1)).containsExactly("granted 1");
        assertFree(ITEMS);
    }

    @Test
    void closingASessionThatIsInACallOnAnotherThread() throws Exception {
        Session waiter = session(2);
        Call<Boolean> call = waiting(waiter, ORDERS, SHARE);

        assertIllegal(waiter::close, "cancel that");

        session.commit();
        assertThat(call.result()).isTrue();
        waiter.close();
        assertFree(ORDERS);
    }

    @Test
    void aNonBlockingCallWhileAnotherThreadPolls() throws Exception {
        Events events = new Events(node(2));
        Session other = node(2).openSession(events.queue);
        Call<Integer> poll = call(() -> events.queue.poll(events, NO_TIMEOUT));
        TestCluster.await("the poll park", () -> poll.thread().getState() == Thread.State.TIMED_WAITING);

        assertIllegal(() -> other.lockAsync(ITEMS, SHARE, TRANSACTION, NO_TIMEOUT, 1), "another thread polls");

        poll.thread().interrupt();
        assertThat(poll.result()).isZero();
        assertIntact();
    }

    @Test
    void callsOnAClosedSessionWhoseSlotHasBeenReused() {
        Session closed = session(1);
        closed.close();
        Session next = session(1);
        next.lock(ITEMS, SHARE);

        everyCallOf(closed).forEach(call -> assertIllegal(call, "is closed"));
        assertThat(closed.cancel()).isFalse();
        closed.close();

        assertThat(next.unlock(ITEMS, SHARE)).isTrue();
        assertIntact();
    }

    @Test
    void callsOnAClosedNode() {
        session.lock(masteredBy(2), SHARE);
        node(1).close();

        everyCallOf(session).forEach(call -> assertThatThrownBy(call::run).isInstanceOf(NodeStoppedException.class));
        assertThatThrownBy(() -> session(1)).isInstanceOf(NodeStoppedException.class);
        session.close();
        node(1).close();
    }

    @Test
    void aPinThatWasGrantedJustBeforeItsNodeClosed() throws Exception {
        Events events = new Events(node(1));
        BlockWriter holder = session.newWriter();
        BlockWriter creator = node(1).openSession(events.queue).newWriter();
        holder.create(1, 1);
        assertThat(creator.createAsync(1, 1, 7)).isFalse();
        holder.close();
        settle();

        node(1).close();

        assertThat(events.take(2)).containsExactly("NodeStoppedException 7", "stopped");
        assertThat(creator.isPinned()).isFalse();
    }

    @Test
    void accessToABlockThatWasPinnedWhenItsNodeClosed() {
        BlockWriter block = session.newWriter();
        block.create(1, 1);
        node(1).close();

        List<Runnable> accesses = List.of(
                () -> block.getLong(0),
                () -> block.putLong(0, 1),
                () -> block.getBytes(0, new byte[8], 0, 8),
                () -> block.putBytes(0, new byte[8], 0, 8),
                block::version);
        accesses.forEach(access -> assertThatThrownBy(access::run).isInstanceOf(NodeStoppedException.class));
    }

    private static List<Runnable> everyCallOf(Session session) {
        return List.of(
                () -> session.lock(ITEMS, SHARE),
                () -> session.tryLock(ITEMS, SHARE),
                () -> session.lockAsync(ITEMS, SHARE, TRANSACTION, 0, 2),
                () -> session.unlock(ORDERS, EXCLUSIVE),
                () -> session.convert(ORDERS, EXCLUSIVE, SHARE, TRANSACTION),
                () -> session.holds(ORDERS, EXCLUSIVE),
                () -> session.fencingToken(ORDERS),
                () -> session.awaitTransaction(1),
                session::transactionId,
                session::savepoint,
                session::commit,
                session::unlockAll,
                session::newReader);
    }

    private static void assertIllegal(Runnable call, String problem) {
        assertThatThrownBy(call::run).isInstanceOf(IllegalStateException.class).hasMessageContaining(problem);
    }

    private void assertIntact() {
        assertFree(ITEMS);
        assertThat(isAvailable(2, ORDERS, SHARE)).isFalse();
        assertThat(session.unlock(ORDERS, EXCLUSIVE)).isTrue();
        assertFree(ORDERS);
    }
}
