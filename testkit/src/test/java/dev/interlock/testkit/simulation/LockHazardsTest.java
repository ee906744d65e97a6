package dev.interlock.testkit.simulation;

import static dev.interlock.api.LockMode.ACCESS_EXCLUSIVE;
import static dev.interlock.api.LockMode.ACCESS_SHARE;
import static dev.interlock.api.LockMode.EXCLUSIVE;
import static dev.interlock.api.LockMode.ROW_EXCLUSIVE;
import static dev.interlock.api.LockMode.SHARE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.interlock.api.Counter;
import dev.interlock.api.DeadlockException;
import dev.interlock.api.LockMode;
import dev.interlock.api.Resource;
import dev.interlock.api.TimedOutException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LockHazardsTest extends PlacedScript {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    private Resource resource;

    @BeforeEach
    void chooseResource() {
        resource = resourceOf(master);
    }

    @Test
    void aTimeOutThatCrossesItsGrantLeavesTheLockHeldOrReleased() {
        Actor first = holding(EXCLUSIVE);
        Actor timed = waiting(on(requester).lock(resource, EXCLUSIVE, TIMEOUT));
        whileHolding(master, requester, () -> {
            first.session.commit();
            cluster.settle();
            cluster.advance(TIMEOUT.multipliedBy(2));
        });
        if (timed.state == Actor.State.GRANTED) {
            refused(on(holder).tryLock(resource, EXCLUSIVE));
            timed.session.commit();
        } else {
            assertThat(failureOf(timed)).isInstanceOf(TimedOutException.class);
        }
        assertFree(resource);
    }

    @Test
    void aGrantMadeAfterTheTimeOutIsUndone() {
        Actor first = holding(EXCLUSIVE);
        Actor timed = waiting(on(requester).lock(resource, EXCLUSIVE, TIMEOUT));
        whileHolding(requester, master, () -> {
            cluster.advance(TIMEOUT.multipliedBy(2));
            first.session.commit();
        });
        assertThat(failureOf(timed)).isInstanceOf(TimedOutException.class);
        assertFree(resource);
    }

    @Test
    void aLateGrantIsNotGivenToTheSlotsNextSession() {
        Actor first = holding(EXCLUSIVE);
        Actor old = waiting(on(requester).lock(resource, EXCLUSIVE));
        Actor next = waiting(on(holder).lock(resource, EXCLUSIVE));
        cluster.link(master, requester).hold();
        first.session.commit();
        cluster.settle();
        old.session.close();
        Actor reused = waiting(on(requester).lock(resource, EXCLUSIVE));
        cluster.link(master, requester).release();

        waiting(reused);
        granted(next).session.commit();
        granted(reused);
    }

    @Test
    void aLateCancelSparesTheSlotsNextSession() {
        Actor first = holding(EXCLUSIVE);
        Actor old = waiting(on(requester).lock(resource, EXCLUSIVE));
        cluster.link(requester, master).hold();
        old.session.close();
        Actor reused = on(requester).lock(resource, EXCLUSIVE);
        assertThat(old.session.cancel()).isFalse();
        cluster.link(requester, master).release();

        waiting(reused);
        first.session.commit();
        granted(reused);
    }

    @Test
    void aLateBastIsNotGivenToTheSlotsNextSession() {
        Actor keeper = granted(on(master).lock(resource, SHARE));
        Actor old = holding(SHARE);
        Actor earlier = waiting(on(requester).lock(resource, ROW_EXCLUSIVE));
        cluster.link(master, holder).hold();
        Actor later = waiting(on(requester).lock(resource, EXCLUSIVE));
        old.session.close();
        Actor reused = on(holder).lock(resource, ACCESS_SHARE);
        cluster.link(master, holder).release();

        assertThat(granted(reused).basts).isEmpty();
        keeper.session.commit();
        granted(earlier).session.commit();
        granted(later);
    }

    @Test
    void aReleaseWakesWaitersWhereverItHappens() {
        Actor first = holding(EXCLUSIVE);
        Actor waiter = waiting(on(requester).lock(resource, SHARE));
        first.session.unlock(resource, EXCLUSIVE);
        granted(waiter);
    }

    @Test
    void readersBehindOneWriterAreGrantedTogether() {
        Actor writer = holding(EXCLUSIVE);
        List<Actor> readers = IntStream.range(0, 6)
                .mapToObj(i -> waiting(on((requester + i) % NODES).lock(resource, SHARE)))
                .toList();
        writer.session.commit();
        readers.forEach(this::granted);
    }

    @Test
    void theOnlyReaderUpgradesAheadOfAWaiter() {
        Actor reader = holding(SHARE);
        Actor writer = waiting(on(requester).lock(resource, EXCLUSIVE));
        granted(reader.lock(resource, EXCLUSIVE));
        waiting(writer);
    }

    @Test
    void twoReadersThatUpgradeCostOneVictim() {
        Actor older = holding(SHARE);
        cluster.advance(Duration.ofMillis(1));
        Actor younger = granted(on(requester).lock(resource, SHARE));
        younger.lock(resource, EXCLUSIVE);
        older.lock(resource, EXCLUSIVE);

        assertThat(failureOf(younger)).isInstanceOf(DeadlockException.class);
        waiting(older);
        younger.session.commit();
        granted(older);
        assertThat(cluster.count(Counter.DEADLOCK_VICTIMS)).isEqualTo(1);
    }

    @Test
    void compatibleRequestsQueueBehindAStrongWaiterEvenIfCached() {
        Actor cached = holding(ACCESS_SHARE);
        cached.session.commit();
        Actor reader = holding(ACCESS_SHARE);
        Actor strong = waiting(on(requester).lock(resource, ACCESS_EXCLUSIVE));

        waiting(cached.lock(resource, ACCESS_SHARE));
        for (int node = 0; node < NODES; node++) {
            refused(on(node).tryLock(resource, ACCESS_SHARE));
        }
        reader.session.commit();
        granted(strong).session.commit();
        granted(cached);
    }

    @Test
    void aRetrysHoldSurvivesTheLateFirstGrant() {
        Actor first = holding(EXCLUSIVE);
        Actor timed = waiting(on(requester).lock(resource, EXCLUSIVE, TIMEOUT));
        whileHolding(master, requester, () -> {
            first.session.commit();
            cluster.settle();
            cluster.advance(TIMEOUT.multipliedBy(2));
            if (timed.state == Actor.State.FAILED) {
                timed.lock(resource, EXCLUSIVE);
            }
        });
        granted(timed);
        refused(on(holder).tryLock(resource, SHARE));
        timed.session.commit();
        assertFree(resource);
    }

    @Test
    void aReleaseInFlightIsNoDeadlock() {
        Resource second = resourceOf((master + 1) % NODES);
        Actor a = holding(EXCLUSIVE);
        Actor b = granted(on(requester).lock(second, EXCLUSIVE));
        waiting(b.lock(resource, EXCLUSIVE));
        whileHolding(holder, master, () -> {
            a.session.unlock(resource, EXCLUSIVE);
            waiting(a.lock(second, EXCLUSIVE));
        });
        granted(b);
        waiting(a);
        assertThat(cluster.count(Counter.DEADLOCK_VICTIMS)).isZero();
    }

    @Test
    void aReleaseInFlightRefusesNoTry() {
        Actor first = holding(EXCLUSIVE);
        Actor trier = on(requester);
        whileHolding(holder, master, () -> {
            first.session.commit();
            trier.tryLock(resource, EXCLUSIVE);
        });
        granted(trier);
    }

    @Test
    void aHolderThatIgnoresItsBastKeepsTheLock() {
        Actor first = holding(SHARE);
        Actor waiter = waiting(on(requester).lock(resource, EXCLUSIVE));
        cluster.advance(Duration.ofMinutes(10));

        assertThat(first.basts).containsOnly(EXCLUSIVE);
        assertThat(first.session.holds(resource, SHARE)).isTrue();
        waiting(waiter);
    }

    private Actor holding(LockMode mode) {
        return granted(on(holder).lock(resource, mode));
    }
}
