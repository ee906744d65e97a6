package dev.interlock.node.locks;

import static dev.interlock.api.LockMode.ACCESS_SHARE;
import static dev.interlock.api.LockMode.EXCLUSIVE;
import static dev.interlock.api.LockMode.ROW_EXCLUSIVE;
import static dev.interlock.api.LockMode.SHARE;
import static dev.interlock.api.LockScope.TRANSACTION;
import static dev.interlock.api.Session.NO_TIMEOUT;
import static dev.interlock.node.TestCluster.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.interlock.api.Resource;
import dev.interlock.api.Session;
import dev.interlock.node.TestCluster;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventQueueTest extends LockFixture {
    private Events events;
    private Session driven;
    private Session other;

    @BeforeEach
    void startNodes() throws Exception {
        start(3);
        events = new Events(node(2));
        driven = node(2).openSession(events.queue);
        other = session(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void eachRequestGetsOneOutcomeWithItsToken(int master) {
        Resource resource = masteredBy(master);
        other.lock(resource, EXCLUSIVE);

        assertThat(driven.lockAsync(resource, SHARE, TRANSACTION, 0, 1)).isFalse();
        assertThat(events.take(1)).containsExactly("refused 1");

        assertThat(driven.lockAsync(resource, SHARE, TRANSACTION, 5_000_000, 2)).isFalse();
        assertThat(events.take(1)).containsExactly("TimedOutException 2");

        assertThat(driven.lockAsync(resource, SHARE, TRANSACTION, NO_TIMEOUT, 3))
                .isFalse();
        assertThat(driven.cancel()).isTrue();
        assertThat(events.take(1)).containsExactly("CancelledException 3");

        assertThat(driven.lockAsync(resource, SHARE, TRANSACTION, PATIENCE.toNanos(), 4))
                .isFalse();
        other.commit();
        assertThat(events.take(1)).containsExactly("granted 4");
        assertThat(driven.holds(resource, SHARE)).isTrue();
    }

    @Test
    void aPollWithNoEventWaitsOutItsTime() {
        long startNs = System.nanoTime();
        assertThat(events.queue.poll(events, 20_000_000)).isZero();
        assertThat(System.nanoTime() - startNs).isGreaterThanOrEqualTo(20_000_000);
    }

    @Test
    void aParkedPollIsWokenByAGrantAnInterruptAndAStop() throws Exception {
        other.lock(ORDERS, EXCLUSIVE);
        assertThat(driven.lockAsync(ORDERS, SHARE, TRANSACTION, NO_TIMEOUT, 7)).isFalse();
        Call<List<String>> grant = parked(() -> events.take(1));
        other.commit();
        assertThat(grant.result()).containsExactly("granted 7");

        Call<Integer> interrupted = parked(() -> events.queue.poll(events, NO_TIMEOUT));
        interrupted.thread().interrupt();
        assertThat(interrupted.result()).isZero();

        Call<List<String>> stop = parked(() -> events.take(1));
        node(2).close();
        assertThat(stop.result()).containsExactly("stopped");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void aHolderHearsOfAWaiterAndKeepsItsLock(int master) throws Exception {
        Resource resource = masteredBy(master);
        driven.lock(resource, SHARE);
        assertThat(other.tryLock(resource, ACCESS_SHARE)).isTrue();
        assertThat(other.tryLock(resource, EXCLUSIVE)).isFalse();

        Call<Boolean> call = waiting(other, resource, ROW_EXCLUSIVE);

        assertThat(events.take(1)).containsExactly("blocking RowExclusive on " + resource);
        assertStillWaiting(call);
        assertThat(driven.holds(resource, SHARE)).isTrue();
        driven.commit();
        assertThat(call.result()).isTrue();
    }

    @Test
    void closingASessionWithdrawsItsRequestWithNoEvent() throws Exception {
        other.lock(ORDERS, EXCLUSIVE);
        assertThat(driven.lockAsync(ORDERS, SHARE, TRANSACTION, NO_TIMEOUT, 1)).isFalse();
        driven.close();
        other.commit();
        settle();
        assertThat(events.queue.poll(events)).isZero();
        assertFree(ORDERS);
    }

    private static <T> Call<T> parked(Callable<T> poll) throws Exception {
        Call<T> call = call(poll);
        TestCluster.await("the poll park", () -> call.thread().getState() == Thread.State.TIMED_WAITING);
        return call;
    }
}
