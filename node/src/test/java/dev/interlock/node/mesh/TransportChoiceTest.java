package dev.interlock.node.mesh;

import static dev.interlock.node.TestCluster.all;
import static dev.interlock.node.TestCluster.await;
import static dev.interlock.node.TestCluster.failureOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.interlock.engine.spi.FramePool;
import dev.interlock.node.Config;
import dev.interlock.node.StartException;
import dev.interlock.node.TestCluster;
import dev.interlock.node.TransportChoice;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.logging.Level;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** No RDMA device has the loopback address, so there verbs are unavailable on any machine. */
class TransportChoiceTest {
    private static final Host APART = new Host(Host.THIS.protocolVersion(), _ -> false);

    @RegisterExtension
    final TestCluster cluster = new TestCluster();

    @ParameterizedTest
    @CsvSource({
        "AUTO, AUTO, shm: both are on this host",
        "AUTO, TCP, tcp: the setting transport names it",
        "TCP, AUTO, tcp: the setting transport names it",
        "AUTO, SHM, shm: the setting transport names it"
    })
    void eachNodeLogsThePairsChoiceOnce(TransportChoice first, TransportChoice second, String choice) throws Exception {
        List<Mesh> meshes =
                all(List.of(cluster.connect(node(1).transport(first)), cluster.connect(node(2).transport(second))));
        assertAllLanesUse(meshes, choice.substring(0, 3));
        assertThat(cluster.logged(Level.INFO))
                .containsExactlyInAnyOrder(
                        "node 1 reaches node 2 over " + choice, "node 2 reaches node 1 over " + choice);
    }

    @Test
    void autoFallsBackToTcpAndSaysWhy() throws Exception {
        assertAllLanesUse(all(List.of(connectApart(node(1)), cluster.connect(node(2)))), "tcp");
        assertThat(cluster.logged(Level.INFO).stream().sorted())
                .satisfiesExactly(
                        line -> assertThat(line)
                                .startsWith("node 1 reaches node 2 over tcp: shm is unavailable (node 2 is on another"
                                        + " host); verbs is unavailable ("),
                        line -> assertThat(line)
                                .startsWith("node 2 reaches node 1 over tcp: shm is unavailable (node 1 says: node 2"));
    }

    @Tag("verbs")
    @Test
    void autoPrefersVerbsBetweenHosts() throws Exception {
        cluster.useHost(Objects.requireNonNull(System.getenv("RXE_ADDRESS"), "run this through ci/softroce"));
        assertAllLanesUse(all(List.of(connectApart(node(1)), connectApart(node(2)))), "verbs");
    }

    @Test
    void autoNeedsNoSharedMemoryWithNoPeerOnThisHost() throws Exception {
        Path missing = cluster.directory().resolve("missing");
        assertAllLanesUse(
                all(List.of(connectApart(node(1).shmDirectory(missing)), connectApart(node(2).shmDirectory(missing)))),
                "tcp");
    }

    @Test
    void namedVerbsFailWithoutWaitingForAPeer() {
        assertThat(failureOf(cluster.connect(node(1).transport(TransportChoice.VERBS))))
                .isInstanceOf(StartException.class)
                .hasMessageStartingWith("transport=verbs can't work on node 1: ");
    }

    @Test
    void aNamedTransportNeverFallsBackAndFailsOnlyTheNodeThatNamesIt() throws Exception {
        Future<Mesh> flexible = connectApart(node(1));
        assertThat(failureOf(cluster.connect(node(2).transport(TransportChoice.SHM))))
                .isInstanceOf(StartException.class)
                .hasMessageStartingWith("node 2 can't reach node 1: shm is unavailable");
        await("the warning", () -> !cluster.warnings().isEmpty());
        assertAllLanesUse(all(List.of(flexible, cluster.connect(node(2)))), "tcp");
        assertThat(cluster.warnings()).singleElement().asString().contains("it names a transport");
    }

    @ParameterizedTest
    @EnumSource(names = {"AUTO", "SHM"})
    void tooLittleSharedMemoryIsRefusedAtStart(TransportChoice transport) throws Exception {
        int frames = (int) (Files.getFileStore(Path.of("/dev/shm")).getTotalSpace() / FramePool.FRAME_BYTES) + 1;
        assertThat(failureOf(cluster.connect(node(1).transport(transport).cacheBlocks(frames))))
                .isInstanceOf(StartException.class)
                .hasMessageContainingAll("node 1 can't use shared memory", "/dev/shm", "transport=tcp");
    }

    private Config.Builder node(int id) {
        return cluster.config(id, 1, 2).lanes(2);
    }

    private Future<Mesh> connectApart(Config.Builder config) {
        return cluster.open(built -> Mesh.connect(built, APART), config);
    }

    private static void assertAllLanesUse(List<Mesh> pair, String transport) {
        for (int self = 0; self < 2; self++) {
            int peer = 1 - self;
            assertThat(pair.get(self).networks())
                    .extracting(network -> network.channel(peer).transport())
                    .containsExactly(transport, transport);
        }
    }
}
