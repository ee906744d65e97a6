package dev.interlock.node;

import static dev.interlock.node.TestCluster.all;
import static org.assertj.core.api.Assertions.assertThat;

import dev.interlock.api.BlockReader;
import dev.interlock.api.BlockWriter;
import dev.interlock.api.Counter;
import dev.interlock.api.LockMode;
import dev.interlock.api.Node;
import dev.interlock.api.Resource;
import dev.interlock.api.Session;
import dev.interlock.shm.Affinity;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLongArray;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Threads on three nodes move money between blocks. Only locks keep an update from being lost. */
class ClusterTest {
    private static final int[] IDS = {1, 3, 7};
    private static final int THREADS_PER_NODE = 3;
    private static final int ACCOUNTS = 12;
    private static final long FILE = 5;

    @RegisterExtension
    final TestCluster cluster = new TestCluster();

    private final AtomicLongArray expected = new AtomicLongArray(ACCOUNTS);

    @ParameterizedTest(name = "{0}, {1} lanes, caller-runs {2}")
    @CsvSource({
        "SHM,1,true", "SHM,1,false", "SHM,2,true", "SHM,2,false",
        "TCP,1,true", "TCP,1,false", "TCP,2,true", "TCP,2,false"
    })
    void keepsEveryBalance(TransportChoice transport, int lanes, boolean callerRuns) throws Exception {
        bank(
                cluster.startAll(
                        config -> config.transport(transport).lanes(lanes).callerRuns(callerRuns), IDS),
                transport,
                300);
    }

    @Tag("verbs")
    @ParameterizedTest(name = "{0} lanes, caller-runs {1}")
    @CsvSource({"1,true", "1,false", "2,true", "2,false"})
    void keepsEveryBalanceOverVerbs(int lanes, boolean callerRuns) throws Exception {
        cluster.useHost(Objects.requireNonNull(System.getenv("RXE_ADDRESS"), "run this through ci/softroce"));
        List<Node> nodes = cluster.startAll(
                config -> config.transport(TransportChoice.VERBS).lanes(lanes).callerRuns(callerRuns), IDS);
        bank(nodes, TransportChoice.VERBS, 50);
    }

    /** One node spins, since three would starve each other on a small machine. */
    @ParameterizedTest
    @EnumSource(names = {"SHM", "TCP"})
    void keepsEveryBalanceWithAPinnedLms(TransportChoice transport) throws Exception {
        int core = Affinity.allowedCores().getLast();
        List<Node> nodes = all(List.of(
                cluster.start(cluster.config(1, IDS).transport(transport)),
                cluster.start(cluster.config(3, IDS).lmsCores(List.of(core))),
                cluster.start(cluster.config(7, IDS).transport(transport))));
        bank(nodes, transport, 100);
        assertThat(Tasks.ofInterlock())
                .anyMatch(task -> task.status("Cpus_allowed_list").equals("" + core));
    }

    @Test
    void oneNodeIsACluster() throws Exception {
        List<Node> nodes = cluster.startAll(config -> config, 4);
        moveMoney(nodes, 300);
        assertThat(nodes.getFirst().count(Counter.MESSAGES_SENT)).isZero();
    }

    private void bank(List<Node> nodes, TransportChoice transport, int transfers) throws Exception {
        assertThat(List.of(
                        nodes.get(0).transportTo(3),
                        nodes.get(1).transportTo(7),
                        nodes.get(2).transportTo(1)))
                .containsOnly(transport.toString());
        moveMoney(nodes, transfers);
        assertThat(nodes).allMatch(node -> node.count(Counter.BLOCKS_SHIPPED) > 0);
    }

    private void moveMoney(List<Node> nodes, int transfers) throws Exception {
        try (Session session = nodes.getFirst().openSession()) {
            for (int account = 0; account < ACCOUNTS; account++) {
                try (BlockWriter block = session.newWriter()) {
                    block.create(FILE, account);
                }
            }
        }
        List<Future<Void>> tellers = new ArrayList<>();
        for (int teller = 0; teller < THREADS_PER_NODE * nodes.size(); teller++) {
            Node node = nodes.get(teller % nodes.size());
            Random random = new Random(teller);
            tellers.add(cluster.run(() -> transfer(node, random, transfers)));
        }
        all(tellers);
        for (Node node : nodes) {
            try (Session session = node.openSession()) {
                BlockReader reader = session.newReader();
                for (int account = 0; account < ACCOUNTS; account++) {
                    assertThat(balance(reader, account)).isEqualTo(expected.get(account));
                }
            }
        }
    }

    private Void transfer(Node node, Random random, int transfers) {
        try (Session session = node.openSession()) {
            BlockReader reader = session.newReader();
            BlockWriter writer = session.newWriter();
            for (int i = 0; i < transfers; i++) {
                int from = random.nextInt(ACCOUNTS);
                int to = (from + 1 + random.nextInt(ACCOUNTS - 1)) % ACCOUNTS;
                int amount = 1 + random.nextInt(100);
                session.lock(Resource.advisory(Math.min(from, to)), LockMode.EXCLUSIVE);
                session.lock(Resource.advisory(Math.max(from, to)), LockMode.EXCLUSIVE);
                long fromBalance = balance(reader, from);
                long toBalance = balance(reader, to);
                store(writer, from, fromBalance - amount);
                store(writer, to, toBalance + amount);
                session.commit();
                expected.addAndGet(from, -amount);
                expected.addAndGet(to, amount);
            }
        }
        return null;
    }

    /** A balance is kept at both ends of its block, so that a torn copy shows. */
    private static long balance(BlockReader reader, int account) {
        try (reader) {
            reader.pin(FILE, account);
            assertThat(reader.getLong(BlockReader.BLOCK_BYTES - Long.BYTES)).isEqualTo(reader.getLong(0));
            return reader.getLong(0);
        }
    }

    private static void store(BlockWriter writer, int account, long balance) {
        try (writer) {
            writer.pin(FILE, account);
            writer.putLong(0, balance);
            writer.putLong(BlockReader.BLOCK_BYTES - Long.BYTES, balance);
        }
    }
}
