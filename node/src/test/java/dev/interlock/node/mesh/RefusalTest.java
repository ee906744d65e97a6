package dev.interlock.node.mesh;

import static dev.interlock.node.TestCluster.all;
import static dev.interlock.node.TestCluster.assertServing;
import static dev.interlock.node.TestCluster.failureOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.interlock.api.Node;
import dev.interlock.node.Config;
import dev.interlock.node.StartException;
import dev.interlock.node.TestCluster;
import dev.interlock.node.TransportChoice;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A misconfigured node fails with the cause, long before its join.timeout, and costs the others one warning. */
class RefusalTest {
    @RegisterExtension
    final TestCluster cluster = new TestCluster();

    enum Mistake {
        SECRET("it has a different secret"),
        VERSION("it speaks protocol version"),
        NODES("it has a different node list"),
        LANES("it has lanes="),
        TRANSPORT("it has transport=");

        private final String reason;

        Mistake(String reason) {
            this.reason = reason;
        }
    }

    @ParameterizedTest(name = "{0} on node {1}")
    @CsvSource({"SECRET,1", "SECRET,9", "VERSION,1", "VERSION,9", "NODES,1", "NODES,9", "LANES,1", "TRANSPORT,9"})
    void aWaitingNodeGoesOnToMeetItsRealPeer(Mistake mistake, int id) throws Exception {
        Future<Node> waiting = cluster.start(cluster.config(5, 5, id).transport(TransportChoice.TCP));
        cluster.awaitListening(5);

        assertRefused(startWith(mistake, id), id, mistake.reason);

        assertServing(all(List.of(waiting, cluster.start(cluster.config(id, 5, id)))));
    }

    @ParameterizedTest(name = "{0} on node {1}")
    @CsvSource({"SECRET,1", "SECRET,9", "VERSION,1", "VERSION,9", "NODES,1", "NODES,9"})
    void aRunningClusterGoesOnServing(Mistake mistake, int id) throws Exception {
        List<Node> nodes = cluster.startAll(config -> config, 5, 6);

        Future<Mesh> newcomer = startWith(mistake, id);
        while (!newcomer.isDone()) {
            assertServing(nodes);
            Thread.sleep(20);
        }

        assertRefused(newcomer, id, mistake.reason);
        assertThat(cluster.warnings()).as("the newcomer only throws").hasSize(1);
        assertServing(nodes);
    }

    @Test
    void saysHowNodeListsDiffer() throws Exception {
        cluster.startAll(config -> config, 1, 2);
        assertThat(failureOf(cluster.start(cluster.config(3, 1, 3))))
                .hasMessageContaining("only there: [2=127.0.0.1:%d]", cluster.port(2))
                .hasMessageContaining("only here: [3=127.0.0.1:%d]", cluster.port(3))
                .hasMessageContaining("it is running already");
    }

    @Test
    void aMajorityOutranksAnOlderNode() throws Exception {
        Future<Mesh> wrong = cluster.connect(cluster.config(1, 1, 2, 3).lanes(2));
        cluster.awaitListening(1);
        Future<Mesh> second = cluster.connect(cluster.config(2, 1, 2, 3));
        Future<Mesh> third = cluster.connect(cluster.config(3, 1, 2, 3));

        assertThat(failureOf(wrong)).hasMessageContaining("it has lanes=1 and this node has lanes=2");
        assertThat(all(List.of(cluster.connect(cluster.config(1, 1, 2, 3)), second, third)))
                .hasSize(3);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 9})
    void aNodeCannotRejoinARunningCluster(int id) throws Exception {
        cluster.connectAll(config -> config, id, 5).getFirst().close();
        assertRefused(cluster.connect(cluster.config(id, id, 5)), id, "can't join or rejoin a running cluster");
    }

    @Test
    void aBusyPortIsNamed() throws Exception {
        List<Node> nodes = cluster.startAll(config -> config, 1, 2);
        assertThat(failureOf(cluster.start(cluster.config(2, 1, 2))))
                .isInstanceOf(StartException.class)
                .hasMessageStartingWith("node 2 can't listen on 127.0.0.1:" + cluster.port(2))
                .hasMessageContaining("a port that nothing else uses");
        assertServing(nodes);
        assertThat(cluster.warnings()).isEmpty();
        assertThat(new EpochFile(cluster.directory(), 2).read()).isEqualTo(1);
    }

    private Future<Mesh> startWith(Mistake mistake, int id) {
        Config.Builder config = cluster.config(id, 5, id);
        return switch (mistake) {
            case SECRET -> cluster.connect(config.directory(cluster.directory().resolve("other")));
            case VERSION ->
                cluster.open(
                        built -> Mesh.connect(built, new Host(Host.THIS.protocolVersion() + 1, Host.THIS.owns())),
                        config);
            case NODES -> cluster.connect(cluster.config(id, 5, id, 77));
            case LANES -> cluster.connect(config.lanes(2));
            case TRANSPORT -> cluster.connect(config.transport(TransportChoice.SHM));
        };
    }

    private void assertRefused(Future<Mesh> start, int id, String reason) throws Exception {
        assertThat(failureOf(start))
                .isInstanceOf(StartException.class)
                .hasMessageStartingWith("node " + id + " can't join node 5 at 127.0.0.1")
                .hasMessageContaining(reason);
        TestCluster.await("the warning", () -> !warningsOfNode5().isEmpty());
        assertThat(warningsOfNode5()).singleElement().asString().contains("refused node " + id, reason);
    }

    private List<String> warningsOfNode5() {
        return cluster.warnings().stream()
                .filter(line -> line.startsWith("node 5 "))
                .toList();
    }
}
