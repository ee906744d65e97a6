package dev.interlock.node.mesh;

import static dev.interlock.node.TestCluster.all;
import static dev.interlock.node.TestCluster.await;
import static dev.interlock.node.TestCluster.failureOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.interlock.engine.spi.Channel;
import dev.interlock.engine.spi.Network;
import dev.interlock.engine.spi.Receiver;
import dev.interlock.node.Config;
import dev.interlock.node.StartException;
import dev.interlock.node.TestCluster;
import dev.interlock.node.TransportChoice;
import dev.interlock.testkit.Allocations;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class MeshTest {
    @RegisterExtension
    final TestCluster cluster = new TestCluster();

    @ParameterizedTest
    @EnumSource(names = {"SHM", "TCP"})
    void everyLaneReachesEveryPeerInOrder(TransportChoice transport) throws Exception {
        int burst = 200;
        List<Mesh> meshes =
                cluster.connectAll(config -> config.transport(transport).lanes(3), 0, 5, 6, 900, 65_535);
        for (int lane = 0; lane < 3; lane++) {
            for (int to = 0; to < meshes.size(); to++) {
                for (int from = 0; from < meshes.size(); from++) {
                    if (from != to) {
                        send(meshes.get(from).networks().get(lane).channel(to), from, burst);
                    }
                }
                Network network = meshes.get(to).networks().get(lane);
                Inbox inbox = new Inbox();
                await("every message", () -> network.poll(inbox) == 0 && inbox.total == burst * (meshes.size() - 1));
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"SHM", "TCP"})
    void aMessageFromAnyPeerEndsTheSleep(TransportChoice transport) throws Exception {
        List<Mesh> meshes = cluster.connectAll(config -> config.transport(transport), 1, 2, 3);
        Network sleeper = meshes.get(1).networks().getFirst();
        Inbox inbox = new Inbox();
        for (int from : new int[] {0, 2}) {
            assertThat(sleeper.arm()).isTrue();
            Future<?> woken = cluster.run(() -> {
                while (sleeper.poll(inbox) == 0) {
                    if (sleeper.arm()) {
                        sleeper.sleep(Long.MAX_VALUE);
                    }
                }
                return null;
            });
            send(meshes.get(from).networks().getFirst().channel(1), from, 1);
            await("the wake-up", woken::isDone);
            woken.get();
            await("quiet", () -> sleeper.poll(inbox) == 0 && sleeper.arm());
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"SHM", "TCP"})
    void pollingAllocatesNothing(TransportChoice transport) throws Exception {
        Network network = cluster.connectAll(config -> config.transport(transport), 1, 2, 3)
                .getFirst()
                .networks()
                .getFirst();
        Inbox inbox = new Inbox();
        Runnable idle = () -> {
            for (int i = 0; i < 1000; i++) {
                network.poll(inbox);
                network.arm();
                network.disarm();
            }
        };
        assertThat(Allocations.steadyBytes(idle)).isZero();
    }

    @Test
    void allTakeTheGreatestEpochPlusOneAndStoreIt() throws Exception {
        new EpochFile(cluster.directory(), 3).advancePast(40);
        new EpochFile(cluster.directory(), 7).advancePast(8);
        assertThat(cluster.connectAll(config -> config, 1, 3, 7))
                .extracting(Mesh::epoch)
                .containsOnly(42);
        for (int id : new int[] {1, 3, 7}) {
            assertThat(new EpochFile(cluster.directory(), id).read()).isEqualTo(42);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"123", "321", "231"})
    void nodesStartInAnyOrder(String order) throws Exception {
        List<Future<Mesh>> meshes = new ArrayList<>();
        for (int id : order.chars().map(Character::getNumericValue).toArray()) {
            meshes.add(cluster.connect(cluster.config(id, 1, 2, 3)));
            cluster.awaitListening(id);
        }
        assertThat(all(meshes)).extracting(Mesh::epoch).containsOnly(1);
        assertThat(cluster.warnings()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void aNodeMayLeaveAndComeBackBeforeTheClusterForms(int leaver) throws Exception {
        Future<Mesh> stayer = cluster.connect(cluster.config(2, 1, 2, 3).lanes(2));
        cluster.awaitListening(2);
        Config.Builder impatient = cluster.config(leaver, 1, 2, 3).lanes(2).joinTimeout(Duration.ofSeconds(1));
        await(
                "it link to node 2 and leave",
                () -> !failureOf(cluster.connect(impatient)).getMessage().contains("node 2"));

        List<Future<Mesh>> meshes = List.of(
                stayer,
                cluster.connect(cluster.config(1, 1, 2, 3).lanes(2)),
                cluster.connect(cluster.config(3, 1, 2, 3).lanes(2)));
        assertThat(all(meshes)).extracting(Mesh::epoch).containsOnly(1);
        send(meshes.get(leaver == 1 ? 1 : 2).get().networks().getLast().channel(1), leaver - 1, 1);
        await("its message", () -> stayer.get().networks().getLast().poll(new Inbox()) == 1);
    }

    @Test
    void theTimeOutNamesEachMissingNodeAndWhy() {
        assertThat(failureOf(cluster.connect(cluster.config(2, 1, 2, 3).joinTimeout(Duration.ofMillis(2500)))))
                .isInstanceOf(StartException.class)
                .hasMessageStartingWith("node 2 waited 2.5 s (join.timeout)")
                .hasMessageContaining("node 1 (can't connect to 127.0.0.1:" + cluster.port(1))
                .hasMessageContaining("node 3 (can't connect to 127.0.0.1:" + cluster.port(3));
        assertThat(cluster.directory().resolve("epoch-2")).doesNotExist();
    }

    @Test
    void anInterruptEndsTheWaitAndStaysSet() throws Exception {
        Config config = cluster.config(1, 1, 2).build();
        Thread starter = Thread.currentThread();
        Future<?> _ = cluster.run(() -> {
            cluster.awaitListening(1);
            starter.interrupt();
            return null;
        });
        assertThatThrownBy(() -> Mesh.connect(config))
                .isInstanceOf(StartException.class)
                .hasMessageContaining("interrupted");
        assertThat(Thread.interrupted()).isTrue();
    }

    @Test
    void makesItsDirectoryAndNamesOneThatCannotBe() throws Exception {
        cluster.connect(cluster.config(1, 1).directory(cluster.directory().resolve("a/b")))
                .get();
        assertThat(cluster.directory().resolve("a/b/epoch-1")).exists();

        var file = Files.createFile(cluster.directory().resolve("file"));
        assertThat(failureOf(cluster.connect(cluster.config(2, 2).directory(file))))
                .isInstanceOf(StartException.class)
                .hasMessageContaining(file + " is not one");
    }

    private static void send(Channel channel, int from, int count) {
        UnsafeBuffer message = new UnsafeBuffer(new byte[Channel.MESSAGE_BYTES]);
        for (int number = 0; number < count; number++) {
            message.putInt(0, from);
            message.putInt(4, number);
            assertThat(channel.send(message)).isTrue();
        }
        assertThat(channel.flush()).isTrue();
    }

    private static final class Inbox implements Receiver {
        private final int[] next = new int[Config.MAX_NODES];
        private int total;

        @Override
        public void onMessage(int peer, DirectBuffer buffer, int offset) {
            assertThat(buffer.getInt(offset)).isEqualTo(peer);
            assertThat(buffer.getInt(offset + 4)).isEqualTo(next[peer]++);
            total++;
        }

        @Override
        public boolean isOffered(int frame) {
            return false;
        }
    }
}
