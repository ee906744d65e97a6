package dev.interlock.node.locks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.interlock.api.ClusterLock;
import dev.interlock.api.ClusterReadWriteLock;
import dev.interlock.api.Counter;
import dev.interlock.api.DeadlockException;
import dev.interlock.api.LimitExceededException;
import dev.interlock.api.NodeStoppedException;
import dev.interlock.api.Resource;
import dev.interlock.node.TestCluster;
import dev.interlock.testkit.Allocations;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@SuppressWarnings("LockNotBeforeTry") // The nodes close after each test, and their locks go with them.
class ClusterLockTest extends LockFixture {
    private static final int SESSIONS = 300;

    private Resource resource;
    private Lock here;
    private Lock there;

    /** {@code here} must ask the other node. */
    @BeforeEach
    void startNodes() throws Exception {
        start(2, settings -> settings.maxSessions(SESSIONS));
        resource = masteredBy(2);
        here = new ClusterLock(node(1), resource);
        there = new ClusterLock(node(2), resource);
    }

    @Test
    void itIsReentrantAndOwnedByItsThread() throws Exception {
        here.lock();
        assertThat(new ClusterLock(node(1), resource).tryLock()).isTrue();
        assertThat(call(here::tryLock).result()).isFalse();
        assertThat(call(doing(here::unlock)).failure()).isInstanceOf(IllegalMonitorStateException.class);
        assertThatThrownBy(new ClusterLock(node(1), ITEMS)::unlock).isInstanceOf(IllegalMonitorStateException.class);

        here.unlock();
        assertThat(there.tryLock()).isFalse();
        here.unlock();

        assertFree(resource);
        assertThatThrownBy(here::unlock).isInstanceOf(IllegalMonitorStateException.class);
        assertThatThrownBy(here::newCondition).isInstanceOf(UnsupportedOperationException.class);
    }

    @Test
    void readersShareAndAWriterMayDowngrade() throws Exception {
        ReadWriteLock mine = new ClusterReadWriteLock(node(1), resource);
        ReadWriteLock theirs = new ClusterReadWriteLock(node(2), resource);
        mine.writeLock().lock();
        assertThatThrownBy(mine.readLock()::unlock).isInstanceOf(IllegalMonitorStateException.class);
        Call<Boolean> reader = waiting(doing(theirs.readLock()::lock));

        mine.readLock().lock();
        mine.writeLock().unlock();

        assertThat(reader.result()).isTrue();
        assertThat(mine.writeLock().tryLock()).isFalse();
    }

    @Test
    void lockOutlastsAnInterruptAndKeepsItsFlag() throws Exception {
        there.lock();
        Call<Boolean> call = waiting(() -> {
            here.lock();
            here.unlock();
            return Thread.interrupted();
        });
        long waits = count(Counter.LOCK_WAITS);
        call.thread().interrupt();
        TestCluster.await("the thread wait again", () -> count(Counter.LOCK_WAITS) > waits);
        there.unlock();
        assertThat(call.result()).isTrue();
    }

    @Test
    void aFlagThatIsSetAlreadyStopsOnlyTheInterruptibleForms() {
        Thread.currentThread().interrupt();
        assertThat(here.tryLock()).isTrue();
        here.lock();
        assertThatThrownBy(here::lockInterruptibly).isInstanceOf(InterruptedException.class);
        assertThat(Thread.interrupted()).isFalse();

        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> here.tryLock(0, TimeUnit.SECONDS)).isInstanceOf(InterruptedException.class);

        here.unlock();
        here.unlock();
        assertFree(resource);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anInterruptibleWaitThrowsAndClearsTheFlag(boolean timed) throws Exception {
        there.lock();
        Call<Boolean> call = waiting(() -> {
            assertThatThrownBy(timed ? () -> here.tryLock(1, TimeUnit.DAYS) : here::lockInterruptibly)
                    .isInstanceOf(InterruptedException.class);
            return Thread.interrupted();
        });
        call.thread().interrupt();
        assertThat(call.result()).isFalse();
        there.unlock();
        assertFree(resource);
    }

    @ParameterizedTest
    @ValueSource(longs = {Long.MIN_VALUE, 0, 1, 5_000_000})
    void howeverShortItsTimeATryTakesAFreeLockAndNoOther(long nanos) throws Exception {
        there.lock();
        assertThat(here.tryLock(nanos, TimeUnit.NANOSECONDS)).isFalse();
        there.unlock();
        assertThat(here.tryLock(nanos, TimeUnit.NANOSECONDS)).isTrue();
    }

    /** The victim's session is the one that was used first, but that was another transaction. */
    @Test
    void aDeadlockBetweenAdaptersCostsTheThreadThatBeganLast() throws Exception {
        Lock items = new ClusterLock(node(1), ITEMS);
        CountDownLatch olderHolds = new CountDownLatch(1);
        CountDownLatch youngerHolds = new CountDownLatch(1);
        here.lock();
        Call<Boolean> older = call(() -> {
            items.lock();
            olderHolds.countDown();
            youngerHolds.await();
            here.lock();
            return true;
        });
        olderHolds.await();
        here.unlock();
        here.lock();
        youngerHolds.countDown();

        assertThatThrownBy(items::lock).isInstanceOf(DeadlockException.class);

        here.unlock();
        assertThat(older.result()).isTrue();
    }

    /** They all wait at once, so most of them wait for a session. */
    @Test
    void aHundredThousandVirtualThreadsShareAFewSessions() throws Exception {
        long[] total = new long[1];
        here.lock();
        List<Call<Boolean>> calls = IntStream.range(0, 100_000)
                .mapToObj(_ -> Call.start(Thread.ofVirtual(), doing(() -> {
                    here.lock();
                    total[0]++;
                    here.unlock();
                })))
                .toList();
        TestCluster.await("every session wait", () -> count(Counter.LOCK_WAITS) >= SESSIONS - 1);
        Lock items = new ClusterLock(node(1), ITEMS);
        assertThat(call(() -> items.tryLock(1, TimeUnit.MILLISECONDS)).result()).isFalse();
        here.unlock();

        for (Call<Boolean> call : calls) {
            call.result();
        }
        assertThat(total[0]).isEqualTo(100_000);
        assertFree(resource);
    }

    @Test
    void withNoSessionToWaitForTheQuotasErrorComesThrough() {
        IntStream.range(0, SESSIONS).forEach(_ -> session(1));
        assertThatThrownBy(here::lock)
                .isInstanceOf(LimitExceededException.class)
                .hasMessageContaining("sessions.max");
    }

    @Test
    void aStopFailsEveryWaiterWhetherItHasASessionOrNot() throws Exception {
        here.lock();
        List<Call<Boolean>> calls = IntStream.range(0, 2 * SESSIONS)
                .mapToObj(_ -> Call.start(Thread.ofVirtual(), doing(here::lock)))
                .toList();
        TestCluster.await("every session wait", () -> count(Counter.LOCK_WAITS) >= SESSIONS - 1);

        node(1).close();

        calls.forEach(call -> assertThat(call.failure()).isInstanceOf(NodeStoppedException.class));
        assertThatThrownBy(here::unlock).isInstanceOf(NodeStoppedException.class);
    }

    @Test
    void aStopFailsAWaiterForASessionThatNoHolderWillGiveBack() throws Exception {
        for (int i = 1; i < SESSIONS; i++) {
            session(1);
        }
        here.lock();
        Call<Boolean> waiter = call(doing(new ClusterLock(node(1), ITEMS)::lock));
        TestCluster.await("the thread wait", () -> waiter.thread().getState() == Thread.State.TIMED_WAITING);

        node(1).close();

        assertThat(waiter.failure()).isInstanceOf(NodeStoppedException.class);
    }

    @Test
    void steadyUseAllocatesNothing() {
        assertThat(Allocations.steadyBytes(() -> {
                    for (int i = 0; i < 10_000; i++) {
                        lockInEveryWay(here);
                    }
                }))
                .isZero();
    }

    private static void lockInEveryWay(Lock lock) {
        try {
            lock.lock();
            lock.lockInterruptibly();
            if (lock.tryLock() && lock.tryLock(1, TimeUnit.MINUTES)) {
                lock.unlock();
                lock.unlock();
            }
            lock.unlock();
            lock.unlock();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }
}
