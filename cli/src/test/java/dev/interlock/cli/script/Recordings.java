package dev.interlock.cli.script;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.interlock.testkit.simulation.Shape;
import dev.interlock.testkit.simulation.SimulatedCluster;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Plays text on a cluster, and compares the result with what a PostgreSQL 18.6 server did. */
final class Recordings {
    private Recordings() {}

    static String read(String name) throws IOException {
        try (InputStream bytes = Recordings.class.getResourceAsStream("/postgres/" + name)) {
            return new String(bytes.readAllBytes(), UTF_8);
        }
    }

    static String play(Cluster cluster, String text) {
        StringWriter out = new StringWriter();
        Player player = new Player(cluster, new PrintWriter(out), new PrintWriter(Writer.nullWriter()));
        Parser.parse("test.trace", text).forEach(player::play);
        return out.toString();
    }

    /** Fails at the first line whose outcome differs. */
    static void assertReplays(Cluster cluster, String name, String recording) {
        List<String> expected = recording.lines().toList();
        List<String> observed = play(cluster, recording).lines().toList();
        for (int i = 0; i < Math.min(expected.size(), observed.size()); i++) {
            assertThat(observed.get(i)).as("%s, line %d", name, i + 1).isEqualTo(expected.get(i));
        }
        assertThat(observed).hasSameSizeAs(expected);
    }

    static void assertReplaysAll(Cluster cluster) throws IOException {
        for (String name : List.of("conflicts.trace", "rules.trace", "random.trace")) {
            assertReplays(cluster, name, read(name));
        }
    }

    static Cluster of(SimulatedCluster simulated) {
        return new Cluster(
                IntStream.range(0, simulated.size()).mapToObj(simulated::node).toList(), simulated::settle);
    }

    static <T> T onThreeSimulatedNodes(Function<Cluster, T> work) {
        try (SimulatedCluster simulated = new SimulatedCluster(Shape.of(3), 1)) {
            return work.apply(of(simulated));
        }
    }
}
