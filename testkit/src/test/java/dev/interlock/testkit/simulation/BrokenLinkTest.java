package dev.interlock.testkit.simulation;

import static dev.interlock.api.LockMode.EXCLUSIVE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.interlock.api.NodeStoppedException;
import dev.interlock.api.Resource;
import java.util.List;
import org.junit.jupiter.api.Test;

class BrokenLinkTest extends Script {
    private static final int MASTER = 0;
    private static final int REQUESTER = 1;

    @Test
    void aRequestFailsIfTheLinkBreaksWhileItsGrantEvictsALease() {
        start(Shape.of(2).cachedLocks(1));
        List<Resource> resources = cluster.resourcesMasteredBy(MASTER).limit(2).toList();
        cluster.link(MASTER, REQUESTER).hold();
        Actor first = waiting(on(REQUESTER).lock(resources.getFirst(), EXCLUSIVE));
        Actor second = waiting(on(REQUESTER).lock(resources.getLast(), EXCLUSIVE));
        cluster.link(MASTER, REQUESTER).deliverOne();
        granted(first).session.commit();

        cluster.link(REQUESTER, MASTER).breakSends();
        cluster.link(MASTER, REQUESTER).deliverOne();

        assertThatThrownBy(cluster::settle).isInstanceOf(NodeStoppedException.class);
        assertThat(second.failure).isInstanceOf(NodeStoppedException.class);
    }
}
