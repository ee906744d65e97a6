package dev.interlock.node.locks;

import static dev.interlock.api.LockMode.EXCLUSIVE;
import static dev.interlock.api.LockMode.SHARE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.interlock.api.Counter;
import dev.interlock.api.DeadlockException;
import dev.interlock.api.Resource;
import dev.interlock.api.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeadlockTest extends LockFixture {
    /** Each of three nodes has a session in the ring, and the youngest waits first, so it never closes the cycle. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void theYoungestIsTheVictimOnWhicheverNode(int youngestsNode) throws Exception {
        start(3);
        List<Session> ring = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            ring.add(session(1 + (youngestsNode + i) % 3));
            ring.get(i).lock(Resource.advisory(i), EXCLUSIVE);
        }
        Session oldest = ring.get(0);
        Session middle = ring.get(1);
        Session youngest = ring.get(2);

        Call<Boolean> victim = waiting(youngest, Resource.advisory(0), SHARE);
        Call<Boolean> second = waiting(middle, Resource.advisory(2), EXCLUSIVE);
        Call<Boolean> first = waiting(oldest, Resource.advisory(1), EXCLUSIVE);

        assertThat(victim.failure())
                .isInstanceOfSatisfying(
                        DeadlockException.class, e -> assertThat(e.sqlState()).isEqualTo("40P01"))
                .hasMessageContainingAll(
                        "the victim is " + youngest,
                        youngest + " waits for Share on advisory lock 0, held by " + oldest,
                        oldest + " waits for Exclusive on advisory lock 1, held by " + middle,
                        middle + " waits for Exclusive on advisory lock 2, held by " + youngest);
        assertStillWaiting(second);
        youngest.commit();
        second.result();
        middle.commit();
        first.result();
        assertThat(count(Counter.DEADLOCK_VICTIMS)).isOne();
    }

    @Test
    void transactionsThatWaitForEachOtherDeadlock() throws Exception {
        start(2);
        Session older = session(1);
        Session younger = session(2);
        long olderId = older.transactionId();
        long youngerId = younger.transactionId();
        Call<Boolean> survivor = waiting(doing(() -> older.awaitTransaction(youngerId)));

        assertThatThrownBy(() -> younger.awaitTransaction(olderId))
                .isInstanceOf(DeadlockException.class)
                .hasMessageContaining("transaction " + olderId);

        younger.commit();
        assertThat(survivor.result()).isTrue();
    }

    @Test
    void threadsThatLockInAnyOrderAllFinishByRetrying() throws Exception {
        start(3);
        long[] totals = new long[4];
        List<Call<Boolean>> calls = IntStream.range(0, 6)
                .mapToObj(i -> call(doing(() -> addToPairs(session(1 + i % 3), new SplittableRandom(i), totals))))
                .toList();
        for (Call<Boolean> call : calls) {
            call.result();
        }
        assertThat(totals[0] + totals[1] + totals[2] + totals[3]).isEqualTo(6 * 100 * 2);
    }

    private static void addToPairs(Session session, SplittableRandom random, long[] totals) {
        for (int done = 0; done < 100; session.commit()) {
            int first = random.nextInt(totals.length);
            int second = random.nextInt(totals.length);
            try {
                session.lock(Resource.advisory(first), EXCLUSIVE);
                session.lock(Resource.advisory(second), EXCLUSIVE);
                totals[first]++;
                totals[second]++;
                done++;
            } catch (DeadlockException _) {
                // The commit lets the others go on.
            }
        }
    }
}
