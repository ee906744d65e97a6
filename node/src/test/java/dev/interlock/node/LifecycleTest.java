package dev.interlock.node;

import static dev.interlock.node.TestCluster.assertServing;
import static dev.interlock.node.TestCluster.await;
import static dev.interlock.node.TestCluster.failureOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.interlock.api.BlockWriter;
import dev.interlock.api.LockMode;
import dev.interlock.api.Node;
import dev.interlock.api.NodeStoppedException;
import dev.interlock.api.Resource;
import dev.interlock.api.Session;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LifecycleTest {
    private static final Resource HELD = Resource.advisory(ChildNode.KEY);

    @RegisterExtension
    final TestCluster cluster = new TestCluster();

    @ParameterizedTest
    @EnumSource(names = {"SHM", "TCP"})
    void aPeersCloseFailsCallsAndNamesIt(TransportChoice transport) throws Exception {
        List<Node> nodes =
                cluster.startAll(config -> config.transport(transport).lanes(2), 1, 2);
        nodes.getLast().openSession().lock(HELD, LockMode.EXCLUSIVE);
        assertLosesNode2(nodes.getFirst(), nodes.getLast()::close);
    }

    @ParameterizedTest
    @EnumSource(names = {"SHM", "TCP"})
    void aPeersDeathFailsCallsAndNamesIt(TransportChoice transport) throws Exception {
        Future<Node> node = cluster.start(cluster.config(1, 1, 2));
        Process child = ChildNode.launch(
                cluster, transport, ChildNode.onClasspath(ChildNode.OPENS + " " + ChildNode.NATIVE_ACCESS));
        assertThat(child.inputReader().readLine()).isEqualTo(ChildNode.HOLDING);
        assertLosesNode2(node.get(), child::destroyForcibly);
    }

    @ParameterizedTest
    @EnumSource(names = {"SHM", "TCP"})
    void closingUnderLoadEndsEveryCallAndLeaksNothing(TransportChoice transport) throws Exception {
        closeUnderLoad(transport, 0);
        Set<String> before = openFiles();
        for (int round = 1; round < 10; round++) {
            closeUnderLoad(transport, round);
        }
        assertNothingLeftBeyond(before);
    }

    @Test
    void aFailedStartLeaksNothing() throws Exception {
        cluster.startAll(config -> config, 1).getFirst().close();
        Set<String> before = openFiles();
        List<Future<Node>> starts = new ArrayList<>();
        for (int id = 1; id <= 2; id++) {
            starts.add(cluster.start(cluster.config(id, 1, 2, 3).lanes(2).joinTimeout(Duration.ofSeconds(1))));
        }
        assertThat(starts).allMatch(start -> failureOf(start) instanceof StartException);
        assertNothingLeftBeyond(before);
    }

    @ParameterizedTest
    @EnumSource(names = {"SHM", "TCP"})
    void anIdleNodeSleeps(TransportChoice transport) throws Exception {
        List<Node> nodes =
                cluster.startAll(config -> config.transport(transport).lanes(2), 1, 2, 3);
        assertServing(nodes);
        assertThat(Tasks.ofInterlock())
                .as("a listener and two LMS threads each")
                .hasSizeGreaterThanOrEqualTo(9);
        await("a second in which no thread wakes", () -> {
            List<String> before = activity();
            Thread.sleep(1000);
            return before.equals(activity()) && before.stream().allMatch(task -> task.startsWith("S"));
        });
        assertServing(nodes);
    }

    @Test
    void fencingTokensGrowAcrossFullRestarts() throws Exception {
        long last = 0;
        for (int restart = 0; restart < 3; restart++) {
            List<Node> nodes = cluster.startAll(config -> config, 1, 2);
            for (int turn = 0; turn < 50; turn++) {
                try (Session session = nodes.get(turn % 2).openSession()) {
                    session.lock(HELD, LockMode.EXCLUSIVE);
                    long token = session.fencingToken(HELD);
                    assertThat(token).isGreaterThan(last);
                    last = token;
                }
            }
            nodes.forEach(Node::close);
            // One node that remembers is enough.
            Files.delete(cluster.directory().resolve("epoch-" + (1 + restart % 2)));
        }
    }

    private void assertLosesNode2(Node node, Runnable loss) throws Exception {
        Session idle = node.openSession();
        CompletableFuture<Thread> waiter = new CompletableFuture<>();
        Future<?> waiting = cluster.run(() -> {
            Session session = node.openSession();
            waiter.complete(Thread.currentThread());
            session.lock(HELD, LockMode.EXCLUSIVE);
            return null;
        });
        await("the call park", () -> waiter.get().getState() != Thread.State.RUNNABLE);

        loss.run();

        assertThat(failureOf(waiting)).isInstanceOf(NodeStoppedException.class).hasMessageContaining("node 2");
        assertThatThrownBy(() -> idle.lock(Resource.advisory(1), LockMode.SHARE))
                .isInstanceOf(NodeStoppedException.class)
                .hasMessageContaining("node 2");
        assertThatThrownBy(node::openSession).isInstanceOf(NodeStoppedException.class);
    }

    private void closeUnderLoad(TransportChoice transport, int seed) throws Exception {
        List<Node> nodes =
                cluster.startAll(config -> config.transport(transport).lanes(2).callerRuns(seed % 3 != 0), 1, 2);
        AtomicInteger calls = new AtomicInteger();
        List<Future<?>> workers = new ArrayList<>();
        for (int worker = 0; worker < 6; worker++) {
            Node node = nodes.get(worker % 2);
            Random random = new Random(seed * 10L + worker);
            workers.add(cluster.run(() -> workUntilStopped(node, random, calls)));
        }
        await("some work", () -> calls.get() > 200 || workers.stream().anyMatch(Future::isDone));

        Node closed = nodes.get(seed % 2);
        Future<?> alsoClosing = cluster.run(Executors.callable(closed::close));
        closed.close();
        alsoClosing.get();

        workers.forEach(worker -> assertThat(failureOf(worker)).isInstanceOf(NodeStoppedException.class));
        nodes.forEach(Node::close);
    }

    private static Void workUntilStopped(Node node, Random random, AtomicInteger calls) {
        try (Session session = node.openSession()) {
            BlockWriter block = session.newWriter();
            while (true) {
                session.lock(Resource.advisory(random.nextInt(4)), LockMode.EXCLUSIVE);
                try (block) {
                    block.create(1, random.nextInt(8));
                    for (int offset = 0; offset < BlockWriter.BLOCK_BYTES; offset += Long.BYTES) {
                        block.putLong(offset, offset);
                    }
                }
                session.commit();
                calls.incrementAndGet();
            }
        }
    }

    private static void assertNothingLeftBeyond(Set<String> before) throws Exception {
        await("every thread end", () -> Tasks.ofInterlock().isEmpty());
        assertThat(openFiles()).isSubsetOf(before);
    }

    /** The sockets, epoll sets, eventfds and shared memory that this process has open or mapped. */
    private static Set<String> openFiles() throws IOException {
        Set<String> open = new TreeSet<>();
        for (File descriptor : new File("/proc/self/fd").listFiles()) {
            try {
                open.add(descriptor.getName() + " " + Files.readSymbolicLink(descriptor.toPath()));
            } catch (IOException _) {
                // It was closed after the listing.
            }
        }
        open.addAll(Files.readAllLines(Path.of("/proc/self/maps")));
        open.removeIf(file -> !file.matches(".*(socket:|anon_inode:|/dev/shm|interlock-test).*"));
        return open;
    }

    private static List<String> activity() {
        return Tasks.ofInterlock().stream()
                .map(task -> task.status("State") + task.status("voluntary_ctxt_switches") + " "
                        + task.status("nonvoluntary_ctxt_switches"))
                .toList();
    }
}
