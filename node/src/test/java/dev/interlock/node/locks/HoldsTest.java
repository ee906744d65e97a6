package dev.interlock.node.locks;

import static dev.interlock.api.LockMode.EXCLUSIVE;
import static dev.interlock.api.LockMode.SHARE;
import static dev.interlock.api.LockScope.SESSION;
import static dev.interlock.api.LockScope.TRANSACTION;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.interlock.api.BlockWriter;
import dev.interlock.api.CancelledException;
import dev.interlock.api.Counter;
import dev.interlock.api.LockWhilePinnedException;
import dev.interlock.api.Resource;
import dev.interlock.api.Session;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a session on node 1 holds, as node 2 finds it. */
class HoldsTest extends LockFixture {
    private Session session;

    @BeforeEach
    void startNodes() throws Exception {
        start(2);
        session = session(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void convertingUpWaitsForOtherReadersAndConvertingDownWakesThem(int master) throws Exception {
        Resource resource = masteredBy(master);
        Session reader = session(2);
        session.lock(resource, SHARE);
        reader.lock(resource, SHARE);

        Call<Boolean> up = waiting(doing(() -> session.convert(resource, SHARE, EXCLUSIVE, TRANSACTION)));
        assertStillWaiting(up);
        reader.commit();
        up.result();
        assertThat(session.holds(resource, SHARE)).isFalse();

        Call<Boolean> read = waiting(reader, resource, SHARE);
        session.convert(resource, EXCLUSIVE, SHARE, TRANSACTION);
        read.result();
        assertThat(session.holds(resource, EXCLUSIVE)).isFalse();
        assertThat(reader.tryLock(resource, EXCLUSIVE)).isFalse();
    }

    @Test
    void aConvertThatFailsKeepsTheOldMode() throws Exception {
        Session reader = session(2);
        session.lock(ORDERS, SHARE);
        reader.lock(ORDERS, SHARE);
        Call<Boolean> up = waiting(doing(() -> session.convert(ORDERS, SHARE, EXCLUSIVE, TRANSACTION)));

        session.cancel();

        assertThat(up.failure()).isInstanceOf(CancelledException.class);
        assertThat(reader.tryLock(ORDERS, EXCLUSIVE)).isFalse();
        assertThat(session.unlock(ORDERS, SHARE)).isTrue();
        assertThat(reader.tryLock(ORDERS, EXCLUSIVE)).isTrue();
    }

    @Test
    void savepointsNest() {
        session.lock(ORDERS, SHARE);
        session.savepoint();
        session.lock(ORDERS, EXCLUSIVE);
        session.savepoint();
        session.lock(ITEMS, EXCLUSIVE);

        session.keepSavepoint();
        assertThat(isAvailable(2, ITEMS, SHARE)).isFalse();

        session.rollbackSavepoint();
        assertFree(ITEMS);
        assertThat(isAvailable(2, ORDERS, SHARE)).isTrue();
        assertThat(isAvailable(2, ORDERS, EXCLUSIVE)).isFalse();
    }

    @Test
    void sessionHoldsAreCountedAndOutliveAllButUnlockAll() {
        session.savepoint();
        session.lock(ORDERS, EXCLUSIVE, SESSION);
        session.lock(ORDERS, EXCLUSIVE, SESSION);
        session.rollbackSavepoint();
        session.commit();
        assertThat(session.unlock(ORDERS, EXCLUSIVE, TRANSACTION)).isFalse();
        assertThat(session.unlock(ORDERS, EXCLUSIVE, SESSION)).isTrue();
        assertThat(isAvailable(2, ORDERS, SHARE)).isFalse();
        session.lock(ITEMS, EXCLUSIVE);

        session.unlockAll();

        assertFree(ORDERS);
        assertFree(ITEMS);
    }

    @Test
    void anotherNodeWaitsForATransactionWhoseIdCostNoMessage() throws Exception {
        session.savepoint();
        long id = session.transactionId();
        settle();
        assertThat(count(Counter.MESSAGES_SENT)).isZero();
        Session other = session(2);
        assertThat(other.transactionId()).isNotEqualTo(id);

        Call<Boolean> call = waiting(doing(() -> other.awaitTransaction(id)));
        session.rollbackSavepoint();
        assertStillWaiting(call);
        assertThat(session.transactionId()).isEqualTo(id);
        session.commit();

        call.result();
        other.awaitTransaction(id);
        assertThat(session.transactionId()).isNotEqualTo(id);
    }

    @Test
    void aNodeLocalLockExcludesOnlyItsOwnNodeAndCostsNoMessage() throws Exception {
        Resource page = masteredBy(2).onThisNodeOnly();
        session.lock(page, EXCLUSIVE);

        assertThat(isAvailable(2, page, EXCLUSIVE)).isTrue();
        assertThat(isAvailable(1, page, EXCLUSIVE)).isFalse();
        assertThat(count(Counter.MESSAGES_SENT)).isZero();
        assertFree(masteredBy(2));
    }

    @Test
    void resourcesOfEveryKindAreDistinctAndClusterWide() {
        List<Resource> resources = List.of(
                Resource.relation(0, 7),
                Resource.relation(7, 0),
                Resource.advisory(7),
                Resource.advisory(-7),
                Resource.advisory("7"),
                Resource.advisory(""),
                new Resource().setObject(0, 7, 0, 0),
                new Resource().setObject(0, 7, 0, 65_535),
                new Resource().setHost(Resource.FIRST_HOST_TYPE, 0, 7, 0),
                new Resource().setHost(Resource.LAST_HOST_TYPE, 0, 7, 0),
                new Resource());
        for (Resource resource : resources) {
            assertThat(session(1).tryLock(resource, EXCLUSIVE))
                    .as("%s", resource)
                    .isTrue();
            assertThat(isAvailable(2, resource, SHARE)).as("%s", resource).isFalse();
        }
    }

    @Test
    void aCallCopiesItsResource() {
        Resource handle = Resource.advisory(1);
        session.lock(handle, EXCLUSIVE);
        session.lock(handle.setAdvisory(2), EXCLUSIVE);
        assertThat(session.unlock(Resource.advisory(1), EXCLUSIVE)).isTrue();
        assertFree(Resource.advisory(1));
        assertThat(isAvailable(2, Resource.advisory(2), SHARE)).isFalse();
    }

    @Test
    void aSessionWithAPinMayLockButNotWait() {
        Session other = session(2);
        other.lock(ORDERS, EXCLUSIVE);
        try (BlockWriter block = session.newWriter()) {
            block.create(1, 1);
            session.lock(ITEMS, EXCLUSIVE);
            assertThat(session.tryLock(ORDERS, SHARE)).isFalse();
            assertThatThrownBy(() -> session.lock(ORDERS, SHARE))
                    .isInstanceOf(LockWhilePinnedException.class)
                    .hasMessageContaining("Share on " + ORDERS);
            assertThat(block.isPinned()).isTrue();
        }
        other.commit();
        assertFree(ORDERS);
    }
}
