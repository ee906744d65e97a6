package dev.interlock.testkit.simulation;

import static dev.interlock.api.LockMode.EXCLUSIVE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.interlock.api.CancelledException;
import dev.interlock.api.InterlockException;
import dev.interlock.api.LimitExceededException;
import dev.interlock.api.Resource;
import java.util.List;
import org.junit.jupiter.api.Test;

class BackPressureTest extends Script {
    private static final int REQUESTER = 0;
    private static final int MASTER = 1;
    private static final int OTHER = 2;

    @Test
    void aFullChannelKeepsReleasesAndCancels() {
        start(Shape.of(NODES).channelCapacity(2).cachedLocks(0));
        List<Resource> resources =
                cluster.resourcesMasteredBy(MASTER).limit(100).toList();
        Actor holder = on(REQUESTER);
        resources.forEach(resource -> granted(holder.lock(resource, EXCLUSIVE)));
        Actor waiter = waiting(on(REQUESTER).lock(resources.getFirst(), EXCLUSIVE));

        cluster.link(REQUESTER, MASTER).hold();
        holder.session.commit();
        waiter.session.cancel();
        assertThat(failureOf(waiter)).isInstanceOf(CancelledException.class);
        assertThat(cluster.refusedSends()).isPositive();
        cluster.link(REQUESTER, MASTER).release();

        cluster.settle();
        assertThat(cluster.lockRecords()).isZero();
    }

    @Test
    void aFullRingKeepsReleases() {
        int moreThanARingHolds = 5000;
        start(Shape.of(NODES).callerRuns(false).cachedLocks(0).maxLocks(moreThanARingHolds));
        Actor holder = on(REQUESTER);
        cluster.resourcesMasteredBy(MASTER)
                .limit(moreThanARingHolds)
                .forEach(resource -> granted(holder.lock(resource, EXCLUSIVE)));
        holder.session.commit();

        cluster.settle();
        assertThat(cluster.lockRecords()).isZero();
    }

    @Test
    void aPeerThatStopsReadingGetsNoNewRequestsAndOthersGoOn() {
        start(Shape.of(NODES).cachedLocks(0));
        Resource resource = resourceOf(MASTER);
        Actor actor = on(REQUESTER);
        cluster.link(REQUESTER, MASTER).hold();
        InterlockException failure;
        int attempts = 0;
        do {
            actor.lock(resource, EXCLUSIVE).session.cancel();
            failure = failureOf(actor);
        } while (failure instanceof CancelledException && ++attempts < 10_000);

        assertThat(failure).isInstanceOf(LimitExceededException.class).hasMessage("node 2 has stopped reading");
        granted(actor.lock(resourceOf(OTHER), EXCLUSIVE));
        cluster.link(REQUESTER, MASTER).release();
        cluster.settle();
        assertFree(resource);
    }
}
