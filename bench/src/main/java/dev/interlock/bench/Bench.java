package dev.interlock.bench;

import dev.interlock.bench.cluster.LocalCluster;
import dev.interlock.node.TransportChoice;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/**
 * Runs each case in fresh processes, so that none is compiled for another's work.
 *
 * @param warmUp the longest that a case warms up
 * @param time how long a case and its baseline are measured, together
 */
public record Bench(TransportChoice transport, List<String> jvmOptions, Duration warmUp, Duration time) {
    /** Runs one case. */
    public Measurement run(CaseName name) throws IOException, InterruptedException {
        try (LocalCluster cluster = LocalCluster.start(BenchNode.class, name.nodes(), transport, jvmOptions)) {
            cluster.broadcast(new BenchNode.Job(name, warmUp.toNanos(), time.toNanos()));
            return cluster.receive(Rig.DRIVER, Measurement.class);
        }
    }
}
