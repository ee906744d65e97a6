package dev.interlock.node.locks;

import static dev.interlock.api.LockMode.ACCESS_EXCLUSIVE;
import static dev.interlock.api.LockMode.EXCLUSIVE;
import static dev.interlock.api.LockMode.SHARE;
import static dev.interlock.api.LockScope.TRANSACTION;
import static dev.interlock.api.Session.NO_TIMEOUT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.interlock.api.Counter;
import dev.interlock.api.EventHandler;
import dev.interlock.api.EventQueue;
import dev.interlock.api.InterlockException;
import dev.interlock.api.LimitExceededException;
import dev.interlock.api.Resource;
import dev.interlock.api.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The system properties {@code interlock.crowd} and {@code interlock.resources} make two of these tests larger. */
class LimitsTest extends LockFixture {
    private static final int CROWD = Integer.getInteger("interlock.crowd", 1_000);
    private static final long RESOURCES = Long.getLong("interlock.resources", 3_000_000);
    private static final int DRIVEN = 256;

    @Test
    void aCrowdHoldsOneResourceWhileAnotherWaitsForIt() throws Exception {
        start(2, settings -> settings.maxSessions(CROWD + 2).maxLocks(2 * CROWD));
        Resource resource = masteredBy(1);
        Events events = new Events(node(2));
        List<Session> holders =
                IntStream.range(0, CROWD).mapToObj(_ -> session(1)).toList();
        List<Session> waiters = IntStream.range(0, CROWD)
                .mapToObj(_ -> node(2).openSession(events.queue))
                .toList();
        holders.forEach(holder -> holder.lock(resource, SHARE));
        for (int i = 0; i < CROWD; i++) {
            assertThat(waiters.get(i).lockAsync(resource, EXCLUSIVE, TRANSACTION, NO_TIMEOUT, i))
                    .isFalse();
        }
        settle();
        assertThat(events.queue.poll(events)).isZero();

        holders.forEach(Session::commit);

        for (int i = 0; i < CROWD; i++) {
            // Each but the last also hears that the next one waits.
            assertThat(events.take(i < CROWD - 1 ? 2 : 1))
                    .filteredOn(event -> !event.startsWith("blocking"))
                    .containsExactly("granted " + i);
            waiters.get(i).commit();
        }
        assertFree(resource);
        assertThat(count(Counter.DEADLOCK_VICTIMS)).isZero();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 16})
    void pastTheLockQuotaACallFailsAndNoLockIsLost(int cachedLocks) throws Exception {
        start(2, settings -> settings.maxLocks(16).cachedLocks(cachedLocks));
        Session session = session(1);
        IntStream.range(0, 16).forEach(key -> session.lock(Resource.advisory(key), EXCLUSIVE));

        assertThatThrownBy(() -> session.lock(ORDERS, SHARE))
                .isInstanceOf(LimitExceededException.class)
                .hasMessageContainingAll("16", "raise locks.max");

        assertThat(session.holds(ORDERS, SHARE)).isFalse();
        for (int key = 0; key < 16; key++) {
            assertThat(isAvailable(2, Resource.advisory(key), SHARE)).isFalse();
        }
        session.lock(Resource.advisory(0), ACCESS_EXCLUSIVE);
        session.unlock(Resource.advisory(1), EXCLUSIVE);
        session.lock(ORDERS, SHARE);
        session.commit();
        IntStream.range(0, 16).forEach(key -> assertFree(Resource.advisory(key)));
    }

    @Test
    void pastTheSessionQuotaOpeningFailsAndNoLockIsLost() throws Exception {
        start(2, settings -> settings.maxSessions(2));
        session(1).lock(ORDERS, EXCLUSIVE);
        Session spare = session(1);

        assertThatThrownBy(() -> session(1))
                .isInstanceOf(LimitExceededException.class)
                .hasMessageContaining("raise sessions.max");

        spare.close();
        assertThat(isAvailable(1, ORDERS, SHARE)).isFalse();
        assertThat(isAvailable(2, ORDERS, SHARE)).isFalse();
    }

    /** Keeping even the smallest record, of 32 bytes, for each resource would pass the bound several times over. */
    @Test
    void resourcesThatAreLockedOnceLeaveNoMemoryBehind() throws Exception {
        start(2, settings -> settings.maxSessions(DRIVEN));
        EventQueue queue = node(1).newEventQueue();
        Sweep sweep = new Sweep();
        IntStream.range(0, DRIVEN).forEach(_ -> sweep.lockNext(node(1).openSession(queue)));
        sweep.runTo(RESOURCES / 4, queue);
        long warmKb = residentKb();

        sweep.runTo(RESOURCES, queue);

        long endKb = residentKb();
        System.out.printf(
                "resident: %,d KB after a quarter of %,d resources, %,d KB at the end%n", warmKb, RESOURCES, endKb);
        assertThat(endKb - warmKb).isLessThan(24 * 1024);
    }

    private static long residentKb() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(line -> line.startsWith("VmRSS:"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                .sum();
    }

    /** Keeps each session locking keys that nobody has had before. */
    private static final class Sweep implements EventHandler {
        private final Resource resource = new Resource();
        private long keys;

        void runTo(long end, EventQueue queue) {
            while (keys < end) {
                queue.poll(this, NO_TIMEOUT);
            }
        }

        void lockNext(Session session) {
            do {
                session.commit();
            } while (session.lockAsync(resource.setAdvisory(keys++), EXCLUSIVE, TRANSACTION, NO_TIMEOUT, 0));
        }

        @Override
        public void onGranted(Session session, long token) {
            lockNext(session);
        }

        @Override
        public void onFailed(Session session, long token, InterlockException failure) {
            throw failure;
        }
    }
}
