package dev.interlock.testkit.simulation;

import static dev.interlock.api.LockMode.EXCLUSIVE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.interlock.api.CancelledException;
import dev.interlock.api.Resource;
import dev.interlock.engine.codec.Kind;
import org.junit.jupiter.api.Test;

class TryTest extends Script {
    private static final int MASTER = 0;
    private static final int HOLDER = 1;
    private static final int QUITTER = 2;

    @Test
    void aRequestThatWasCancelledBeforeTheTryBeganDoesNotRefuseIt() {
        start(Shape.of(NODES).cachedLocks(0));
        Resource resource = resourceOf(MASTER);
        Actor holder = granted(on(HOLDER).lock(resource, EXCLUSIVE));
        cluster.link(HOLDER, MASTER).hold();
        cluster.link(QUITTER, MASTER).hold();
        holder.session.commit();
        Actor quitter = waiting(on(QUITTER).lock(resource, EXCLUSIVE));
        quitter.session.cancel();
        assertThat(failureOf(quitter)).isInstanceOf(CancelledException.class);

        // The request arrives, without its cancel, after the master has chosen whom to ping.
        Actor trier = waiting(on(MASTER).tryLock(resource, EXCLUSIVE));
        assertThat(cluster.link(QUITTER, MASTER).deliverOne().kind()).isEqualTo(Kind.ACQUIRE);
        cluster.settle();
        cluster.link(HOLDER, MASTER).release();
        cluster.settle();
        cluster.link(QUITTER, MASTER).release();
        granted(trier);
    }
}
