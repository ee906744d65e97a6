package dev.interlock.cli.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.interlock.api.Counter;
import dev.interlock.node.TransportChoice;
import dev.interlock.testkit.simulation.Shape;
import dev.interlock.testkit.simulation.SimulatedCluster;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every recorded step gives PostgreSQL's outcome. */
class PostgresOutcomesTest {
    @ParameterizedTest(name = "{0} nodes, {1} cached grants, {2} lanes")
    @CsvSource({"1,64,1", "1,0,1", "2,64,1", "2,0,1", "5,64,1", "5,0,1", "3,2,3"})
    void inTheSimulator(int nodes, int cachedLocks, int lanes) throws IOException {
        Shape shape = Shape.of(nodes).cachedLocks(cachedLocks).lanes(lanes);
        try (SimulatedCluster simulated = new SimulatedCluster(shape, nodes)) {
            Recordings.assertReplaysAll(Recordings.of(simulated));
        }
    }

    /** One node uses no transport. */
    @ParameterizedTest(name = "{0} nodes, {1}, delegation {2}")
    @CsvSource({
        "1,AUTO,true",
        "1,AUTO,false",
        "2,SHM,true",
        "2,SHM,false",
        "5,SHM,true",
        "5,SHM,false",
        "2,TCP,true",
        "2,TCP,false",
        "5,TCP,true",
        "5,TCP,false"
    })
    void onRealNodes(int nodes, TransportChoice transport, boolean delegation) throws IOException {
        try (EmbeddedNodes embedded = EmbeddedNodes.start(nodes, transport, delegation)) {
            Cluster cluster = new Cluster(embedded.nodes(), Thread::yield);
            Recordings.assertReplaysAll(cluster);
            assertThat(cluster.count(Counter.LOCK_RECALLS) > 0).isEqualTo(delegation && nodes > 1);
        }
    }

    @Tag("verbs")
    @ParameterizedTest(name = "delegation {0}")
    @ValueSource(booleans = {true, false})
    void onVerbs(boolean delegation) throws IOException {
        try (EmbeddedNodes embedded = EmbeddedNodes.start(3, TransportChoice.VERBS, delegation)) {
            assertThat(embedded.nodes().getFirst().transportTo(2)).isEqualTo("verbs");
            Cluster cluster = new Cluster(embedded.nodes(), Thread::yield);
            Recordings.assertReplays(cluster, "rules.trace", Recordings.read("rules.trace"));
        }
    }

    @Test
    void aPlantedWrongOutcomeIsCaught() throws IOException {
        String wrong = Recordings.read("rules.trace").replace("ok, wakes B C E", "ok, wakes B C E F");
        try (SimulatedCluster simulated = new SimulatedCluster(Shape.of(2), 1)) {
            assertThatThrownBy(() -> Recordings.assertReplays(Recordings.of(simulated), "rules.trace", wrong))
                    .isInstanceOf(AssertionError.class)
                    .hasMessageContainingAll("rules.trace, line 51", "wakes B C E F");
        }
    }
}
