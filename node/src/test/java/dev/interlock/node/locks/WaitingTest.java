package dev.interlock.node.locks;

import static dev.interlock.api.LockMode.EXCLUSIVE;
import static dev.interlock.api.LockMode.SHARE;
import static dev.interlock.api.LockScope.TRANSACTION;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.interlock.api.CancelledException;
import dev.interlock.api.NodeStoppedException;
import dev.interlock.api.Resource;
import dev.interlock.api.Session;
import dev.interlock.api.TimedOutException;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The ways in which a wait ends. The holder is on node 1, the waiter on node 2, and the master is any of three. */
class WaitingTest extends LockFixture {
    private static final int RACES = 1_000;

    private Session holder;
    private Session waiter;

    @BeforeEach
    void startNodes() throws Exception {
        start(3);
        holder = session(1);
        waiter = session(2);
    }

    @ParameterizedTest
    @CsvSource({"1,false", "2,false", "3,false", "1,true", "2,true", "3,true"})
    void aReleaseWakesTheWaiter(int master, boolean virtual) throws Exception {
        Resource resource = held(master);
        Call<Boolean> call = waiting(threads(virtual), doing(() -> waiter.lock(resource, SHARE)));
        assertStillWaiting(call);
        long earlierToken = holder.fencingToken(resource);

        holder.commit();

        call.result();
        assertThat(waiter.fencingToken(resource)).isGreaterThan(earlierToken);
        assertThat(holder.tryLock(resource, EXCLUSIVE)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void aTryIsRefusedOnlyUntilTheReleaseReturns(int master) {
        Resource resource = held(master);
        for (int round = 0; round < RACES; round++) {
            assertThat(waiter.tryLock(resource, EXCLUSIVE)).isFalse();
            holder.commit();
            assertThat(waiter.tryLock(resource, EXCLUSIVE)).isTrue();
            waiter.commit();
            assertThat(holder.tryLock(resource, EXCLUSIVE)).isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void aTimeOutLeavesNothingBehind(int master) throws Exception {
        Resource resource = held(master);
        for (long millis : new long[] {-1, 0, 20}) {
            assertThatThrownBy(() -> waiter.lock(resource, SHARE, TRANSACTION, Duration.ofMillis(millis)))
                    .isInstanceOfSatisfying(
                            TimedOutException.class,
                            e -> assertThat(e.sqlState()).isEqualTo("55P03"))
                    .hasMessageContaining("Share on " + resource);
        }
        holder.commit();
        assertFree(resource);
    }

    @Test
    void aTimeTooLongToCountInNanosecondsIsNoLimit() throws Exception {
        Resource resource = held(3);
        Call<Boolean> call =
                waiting(doing(() -> waiter.lock(resource, SHARE, TRANSACTION, Duration.ofSeconds(Long.MAX_VALUE))));
        holder.commit();
        assertThat(call.result()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void anotherThreadCancelsAWait(int master) throws Exception {
        Resource resource = held(master);
        Call<Boolean> call = waiting(waiter, resource, SHARE);

        assertThat(waiter.cancel()).isTrue();

        assertThat(call.failure()).isInstanceOf(CancelledException.class);
        assertThat(waiter.cancel()).isFalse();
        holder.commit();
        assertFree(resource);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anInterruptEndsAWaitAndKeepsItsFlag(boolean virtual) throws Exception {
        Resource resource = held(3);
        Call<Boolean> call = waiting(threads(virtual), () -> {
            assertThatThrownBy(() -> waiter.lock(resource, SHARE)).isInstanceOf(CancelledException.class);
            return Thread.currentThread().isInterrupted();
        });
        call.thread().interrupt();
        assertThat(call.result()).isTrue();
        holder.commit();
        assertFree(resource);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void anInterruptThatRacesWithTheGrantLeavesTheLockHeldOrFree(int master) throws Exception {
        Resource resource = masteredBy(master);
        SplittableRandom random = new SplittableRandom(master);
        for (int round = 0; round < RACES; round++) {
            holder.lock(resource, EXCLUSIVE);
            Call<Boolean> call = Call.start(threads(round % 2 == 0), () -> {
                try {
                    waiter.lock(resource, EXCLUSIVE);
                    return true;
                } catch (CancelledException _) {
                    return false;
                }
            });
            LockSupport.parkNanos(random.nextLong(200_000));
            holder.commit();
            LockSupport.parkNanos(random.nextLong(-50_000, 50_000));
            call.thread().interrupt();
            assertHeldOnlyIf(call.result(), resource);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void aTimeOutThatRacesWithTheGrantLeavesTheLockHeldOrFree(int master) {
        Resource resource = masteredBy(master);
        SplittableRandom random = new SplittableRandom(master);
        for (int round = 0; round < RACES; round++) {
            holder.lock(resource, EXCLUSIVE);
            holder.commit();
            Duration timeout = Duration.ofNanos(1L << random.nextInt(20));
            boolean granted = true;
            try {
                waiter.lock(resource, EXCLUSIVE, TRANSACTION, timeout);
            } catch (TimedOutException _) {
                granted = false;
            }
            assertHeldOnlyIf(granted, resource);
        }
    }

    @Test
    void closingANodeFailsItsWaiters() throws Exception {
        Call<Boolean> call = waiting(waiter, held(3), SHARE);
        node(2).close();
        assertThat(call.failure()).isInstanceOf(NodeStoppedException.class);
    }

    /** With few carriers, a waiter that kept its own would stop the holder from running. */
    @Test
    void virtualThreadsOnEveryNodeExcludeEachOther() throws Exception {
        long[] total = new long[1];
        List<Call<Boolean>> calls = IntStream.range(0, 150)
                .mapToObj(i -> Call.start(Thread.ofVirtual(), doing(() -> {
                    try (Session session = session(1 + i % 3)) {
                        for (int round = 0; round < 20; round++) {
                            session.lock(ORDERS, EXCLUSIVE);
                            long seen = total[0];
                            Thread.yield();
                            total[0] = seen + 1;
                            session.commit();
                        }
                    }
                })))
                .toList();
        for (Call<Boolean> call : calls) {
            call.result();
        }
        assertThat(total[0]).isEqualTo(150 * 20);
    }

    private Resource held(int master) {
        Resource resource = masteredBy(master);
        holder.lock(resource, EXCLUSIVE);
        return resource;
    }

    private void assertHeldOnlyIf(boolean granted, Resource resource) {
        assertThat(waiter.holds(resource, EXCLUSIVE)).isEqualTo(granted);
        assertThat(holder.tryLock(resource, EXCLUSIVE)).isNotEqualTo(granted);
        holder.commit();
        waiter.commit();
    }

    private static Thread.Builder threads(boolean virtual) {
        return virtual ? Thread.ofVirtual() : Thread.ofPlatform().daemon();
    }
}
