package dev.interlock.bench.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.interlock.node.TransportChoice;
import java.util.List;
import org.junit.jupiter.api.Test;

class LocalClusterTest {
    /** Fails on a thread of its own, on the last node. */
    public static final class Failing implements NodeProgram {
        @Override
        public void run(Placement placement, Parent parent) throws InterruptedException {
            parent.send(placement.nodeId() * parent.receive(Integer.class));
            parent.receive(String.class);
            if (placement.nodeId() == placement.nodes()) {
                Thread.ofPlatform().start(() -> {
                    throw new IllegalArgumentException("it went wrong");
                });
            }
        }
    }

    @Test
    void valuesTravelBothWaysAndAnyThreadsFailureEndsAWaitForAnotherNode() throws Exception {
        try (LocalCluster cluster = LocalCluster.start(Failing.class, 2, TransportChoice.TCP, List.of())) {
            cluster.broadcast(10);
            assertThat(cluster.gather(Integer.class)).containsExactly(10, 20);

            cluster.broadcast("fail");
            assertThatIllegalStateException()
                    .isThrownBy(() -> cluster.receive(1, Integer.class))
                    .withMessage("node 2: it went wrong");
        }
    }

    @Test
    void theCauseIsReportedEvenIfItsEchoCameFirst() {
        Inbox inbox = new Inbox();
        inbox.onLine(1, Line.STOPPED.format("lost node 2"));
        inbox.onLine(2, Line.FAILURE.format("it went wrong"));
        inbox.onExit(2, 1);

        assertThatIllegalStateException()
                .isThrownBy(() -> inbox.take(1, String.class))
                .withMessage("node 2: it went wrong");
    }
}
