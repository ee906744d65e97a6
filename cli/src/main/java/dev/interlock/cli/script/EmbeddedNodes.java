package dev.interlock.cli.script;

import dev.interlock.api.Node;
import dev.interlock.bench.cluster.LocalCluster;
import dev.interlock.bench.cluster.Placement;
import dev.interlock.node.Config;
import dev.interlock.node.Interlock;
import dev.interlock.node.TransportChoice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.agrona.CloseHelper;
import org.agrona.IoUtil;

/** Real nodes in this JVM, on free ports. Their directory goes when they close, or when the JVM ends. */
final class EmbeddedNodes implements AutoCloseable {
    /** A script pins no block. */
    private static final int FEWEST_BLOCKS = 8;
    /** Enough for each of 26 sessions to hold thousands, and little memory even on 64 nodes. */
    private static final int LOCKS = 65_536;

    private static final long LONGEST_START_SECONDS = 30;

    private final List<CompletableFuture<Node>> starts = new ArrayList<>();
    private final CompletableFuture<Boolean> started = new CompletableFuture<>();
    private final Path directory = Files.createTempDirectory("interlock-");

    private EmbeddedNodes() throws IOException {
        Runtime.getRuntime().addShutdownHook(new Thread(this::deleteOnceStarted));
    }

    /** Returns once all are connected. */
    static EmbeddedNodes start(int count, TransportChoice transport, boolean delegation) throws IOException {
        String host = LocalCluster.hostFor(transport);
        List<Integer> ports = LocalCluster.freePorts(host, 2 * count);
        EmbeddedNodes cluster = new EmbeddedNodes();
        try {
            for (int id = 1; id <= count; id++) {
                // One thread takes turns with all the nodes, so neither spinning nor a delay would gain anything.
                Config config = new Placement(id, host, ports, cluster.directory.toString(), transport)
                        .config()
                        .cacheBlocks(FEWEST_BLOCKS)
                        .maxLocks(LOCKS)
                        .cachedLocks(delegation ? LOCKS : 0)
                        .spin(Duration.ZERO)
                        .deadlockDelay(Duration.ZERO)
                        .build();
                cluster.starts.add(CompletableFuture.supplyAsync(
                        () -> Interlock.start(config), Thread.ofPlatform().daemon()::start));
            }
            cluster.awaitStarts();
            return cluster;
        } catch (RuntimeException failure) {
            cluster.close();
            throw failure instanceof CompletionException && failure.getCause() instanceof RuntimeException cause
                    ? cause
                    : failure;
        } finally {
            cluster.started.complete(true);
        }
    }

    List<Node> nodes() {
        return starts.stream().map(CompletableFuture::join).toList();
    }

    @Override
    public void close() {
        CloseHelper.closeAll(starts.stream()
                .filter(start -> start.state() == Future.State.SUCCESS)
                .map(CompletableFuture::join)
                .toList());
        deleteDirectory();
    }

    /** The first failure ends the wait, since the other nodes would wait for that one until their time is up. */
    private void awaitStarts() {
        List<CompletableFuture<Node>> pending = new ArrayList<>(starts);
        while (!pending.isEmpty()) {
            CompletableFuture.anyOf(pending.toArray(CompletableFuture<?>[]::new))
                    .join();
            pending.removeIf(start -> start.state() == Future.State.SUCCESS);
        }
    }

    /** A node that is still starting would write its files after they had been deleted. */
    private void deleteOnceStarted() {
        started.completeOnTimeout(true, LONGEST_START_SECONDS, TimeUnit.SECONDS).join();
        deleteDirectory();
    }

    private void deleteDirectory() {
        IoUtil.delete(directory.toFile(), true);
    }
}
