package dev.interlock.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.interlock.api.LockMode;
import dev.interlock.api.Node;
import dev.interlock.api.Resource;
import dev.interlock.api.Session;
import dev.interlock.node.mesh.Mesh;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.agrona.CloseHelper;
import org.agrona.IoUtil;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Runs nodes in this JVM on real sockets, keeps what they log, and closes them after the test. */
public final class TestCluster implements BeforeEachCallback, AfterEachCallback {
    /** Long enough for any step on a loaded machine. */
    public static final Duration PATIENCE = Duration.ofMinutes(2);

    private static final Set<Integer> USED_PORTS = ConcurrentHashMap.newKeySet();
    private static final Logger LOG = Logger.getLogger("dev.interlock");

    private final Map<Integer, Integer> ports = new TreeMap<>();
    private final List<AutoCloseable> opened = new CopyOnWriteArrayList<>();
    private final List<LogRecord> logged = new CopyOnWriteArrayList<>();
    private final ExecutorService threads = Executors.newThreadPerTaskExecutor(Thread::new);
    private final Handler recorder = new Handler() {
        @Override
        public void publish(LogRecord entry) {
            logged.add(entry);
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
    };
    private String host = "127.0.0.1";
    private Path directory;

    /** A condition that may throw while it is checked. */
    public interface Condition {
        boolean holds() throws Exception;
    }

    @Override
    public void beforeEach(ExtensionContext context) throws IOException {
        directory = Files.createTempDirectory("interlock-test");
        LOG.setUseParentHandlers(false);
        LOG.addHandler(recorder);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        threads.shutdownNow();
        CloseHelper.closeAll(opened);
        threads.close();
        CloseHelper.closeAll(opened);
        LOG.removeHandler(recorder);
        IoUtil.delete(directory.toFile(), false);
    }

    public static void await(String what, Condition condition) throws Exception {
        long deadlineNs = System.nanoTime() + PATIENCE.toNanos();
        while (!condition.holds()) {
            assertThat(deadlineNs - System.nanoTime())
                    .as("time left to see " + what)
                    .isPositive();
            Thread.sleep(5);
        }
    }

    /** What a task that has to fail threw. */
    public static Throwable failureOf(Future<?> task) {
        Throwable thrown = catchThrowable(task::get);
        assertThat(thrown).as("the task's failure").isNotNull();
        return thrown.getCause();
    }

    /** Checks that two nodes grant and exclude, on resources that both master. */
    public static void assertServing(List<Node> nodes) {
        try (Session first = nodes.getFirst().openSession();
                Session last = nodes.getLast().openSession()) {
            for (int key = 0; key < 16; key++) {
                first.lock(Resource.advisory(key), LockMode.EXCLUSIVE);
                assertThat(last.tryLock(Resource.advisory(key), LockMode.EXCLUSIVE))
                        .isFalse();
                first.commit();
                assertThat(last.tryLock(Resource.advisory(key), LockMode.EXCLUSIVE))
                        .isTrue();
                last.commit();
            }
        }
    }

    public void useHost(String address) {
        host = address;
    }

    /** The directory that nodes share unless they are given another. */
    public Path directory() {
        return directory;
    }

    /** A free port, always the same for one id. */
    public synchronized int port(int id) {
        return ports.computeIfAbsent(id, _ -> freePort());
    }

    /** A small node {@code id} in a cluster of {@code ids}. */
    public Config.Builder config(int id, int... ids) {
        Config.Builder builder = Config.builder()
                .nodeId(id)
                .directory(directory)
                .cacheBlocks(64)
                .maxSessions(64)
                .maxLocks(1024)
                .joinTimeout(PATIENCE);
        Arrays.stream(ids).forEach(member -> builder.node(member, host, port(member)));
        return builder;
    }

    public Future<Node> start(Config.Builder config) {
        return open(Interlock::start, config);
    }

    public Future<Mesh> connect(Config.Builder config) {
        return open(Mesh::connect, config);
    }

    public <T extends AutoCloseable> Future<T> open(Function<Config, T> opener, Config.Builder builder) {
        Config config = builder.build();
        return run(() -> own(opener.apply(config)));
    }

    public List<Node> startAll(UnaryOperator<Config.Builder> settings, int... ids) throws Exception {
        return all(Arrays.stream(ids)
                .mapToObj(id -> start(settings.apply(config(id, ids))))
                .toList());
    }

    public List<Mesh> connectAll(UnaryOperator<Config.Builder> settings, int... ids) throws Exception {
        return all(Arrays.stream(ids)
                .mapToObj(id -> connect(settings.apply(config(id, ids))))
                .toList());
    }

    /** The results of all the tasks. */
    public static <T> List<T> all(List<Future<T>> tasks) throws Exception {
        await(
                "all tasks end, or one fail",
                () -> tasks.stream().allMatch(Future::isDone)
                        || tasks.stream().anyMatch(task -> task.state() == Future.State.FAILED));
        List<T> results = new ArrayList<>();
        for (Future<T> task : tasks) {
            if (task.isDone()) {
                results.add(task.get());
            }
        }
        return results;
    }

    public <T> Future<T> run(Callable<T> task) {
        return threads.submit(task);
    }

    public <T extends AutoCloseable> T own(T resource) {
        opened.add(resource);
        return resource;
    }

    public Socket connectTo(int id) throws IOException {
        return own(new Socket(host, port(id)));
    }

    public void awaitListening(int id) throws Exception {
        await("node " + id + " listen", () -> catchThrowable(() -> connectTo(id).close()) == null);
    }

    public List<String> logged(Level level) {
        return logged.stream()
                .filter(entry -> entry.getLevel().equals(level))
                .map(LogRecord::getMessage)
                .toList();
    }

    public List<String> warnings() {
        return logged(Level.WARNING);
    }

    private int freePort() {
        while (true) {
            try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.ofLiteral(host))) {
                if (USED_PORTS.add(socket.getLocalPort())) {
                    return socket.getLocalPort();
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
