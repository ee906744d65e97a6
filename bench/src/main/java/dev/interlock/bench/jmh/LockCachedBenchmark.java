package dev.interlock.bench.jmh;

import dev.interlock.api.Counter;
import dev.interlock.api.LockMode;
import dev.interlock.api.Node;
import dev.interlock.api.Resource;
import dev.interlock.api.Session;
import dev.interlock.bench.cluster.LocalCluster;
import dev.interlock.node.Config;
import dev.interlock.node.Interlock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.agrona.IoUtil;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** A lock and an unlock of resources whose grants are cached, on a cluster of one node. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(1)
@SuppressWarnings("NullAway.Init") // JMH calls the setup.
public class LockCachedBenchmark {
    private static final String HOST = "127.0.0.1";

    @Param({"1024", "1048576"})
    public int resources;

    private final Resource resource = new Resource();
    private Path directory;
    private Node node;
    private Session session;
    private int key;

    @Setup
    public void start() throws IOException {
        directory = Files.createTempDirectory("interlock-");
        node = Interlock.start(Config.builder()
                .nodeId(1)
                .node(1, HOST, LocalCluster.freePorts(HOST, 1).getFirst())
                .directory(directory)
                .maxLocks(2 * resources)
                .cachedLocks(2 * resources)
                .build());
        session = node.openSession();
        // The cache grows once it sees that the resources come back.
        for (int i = 0; i < 3; i++) {
            sweep();
        }
        long hits = node.count(Counter.LOCK_HITS);
        sweep();
        if (node.count(Counter.LOCK_HITS) - hits != resources) {
            stop();
            throw new IllegalStateException("the grants are not all cached");
        }
    }

    @TearDown
    public void stop() {
        node.close();
        IoUtil.delete(directory.toFile(), true);
    }

    @Benchmark
    public boolean lockAndUnlock() {
        key = key + 1 == resources ? 0 : key + 1;
        session.lock(resource.setAdvisory(key), LockMode.EXCLUSIVE);
        return session.unlock(resource, LockMode.EXCLUSIVE);
    }

    private void sweep() {
        for (int i = 0; i < resources; i++) {
            lockAndUnlock();
        }
    }
}
