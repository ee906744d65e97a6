package dev.interlock.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.interlock.bench.cluster.LocalCluster;
import dev.interlock.node.TransportChoice;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Two real processes under a collector that frees nothing, and with no escape analysis to hide an allocation. */
@Timeout(value = 1, unit = TimeUnit.HOURS) // Round trips are a thousand times slower when the cores are overloaded.
class NoGarbageTest {
    private static final List<String> EPSILON = List.of(
            "-XX:+UnlockExperimentalVMOptions",
            "-XX:+UseEpsilonGC",
            "-Xms128m",
            "-Xmx128m",
            "-XX:-UseTLAB",
            "-XX:-DoEscapeAnalysis",
            "-Xlog:disable");

    @ParameterizedTest
    @CsvSource({
        "LOCK_REMOTE, SHM, 1000000",
        "BLOCK_2WAY, SHM, 1000000",
        "LOCK_CACHED, SHM, 1000000",
        "LOCK_PIPELINED, SHM, 1000000",
        "LOCK_REMOTE, TCP, 100000",
        "BLOCK_2WAY, TCP, 100000"
    })
    void operationsFitInAFullHeap(CaseName name, TransportChoice transport, long operations) throws Exception {
        try (LocalCluster cluster = start(transport, new FullHeapNode.Job(name, operations, 0))) {
            cluster.receive(Rig.DRIVER, Measurement.class);

            assertThat(cluster.receive(Rig.DRIVER, Long.class)).isGreaterThanOrEqualTo(operations);
        }
    }

    @Test
    void anObjectForEachOperationOnTheOtherNodeIsMeasuredAndExhaustsItsHeap() throws Exception {
        FullHeapNode.Job planted = new FullHeapNode.Job(CaseName.BLOCK_2WAY, 100_000, Block2Way.BLOCKS);
        try (LocalCluster cluster = start(TransportChoice.SHM, planted)) {
            assertThat(cluster.receive(Rig.DRIVER, Measurement.class).bytesPerOp())
                    .isGreaterThanOrEqualTo(FullHeapNode.SMALLEST_OBJECT_BYTES);

            // The JVM exits with 3 when its heap runs out.
            assertThatIllegalStateException()
                    .isThrownBy(() -> cluster.receive(Rig.DRIVER, Long.class))
                    .withMessage("node 2's process ended with status 3");
        }
    }

    private static LocalCluster start(TransportChoice transport, FullHeapNode.Job job) throws IOException {
        LocalCluster cluster = LocalCluster.start(FullHeapNode.class, 2, transport, EPSILON);
        cluster.broadcast(job);
        return cluster;
    }
}
