package dev.interlock.bench.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.interlock.node.TransportChoice;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.agrona.CloseHelper;
import org.agrona.IoUtil;

/** Node processes on this host, with ids from 1. However this process ends, they and their files go with it. */
public final class LocalCluster implements AutoCloseable {
    /**
     * From {@code ci/softroce}, or 0 on real cores. An emulated core can decode half of an instruction that the JVM is
     * patching from another, so there each process keeps to one.
     */
    public static final int EMULATED_CORES =
            Integer.parseInt("0" + System.getenv().getOrDefault("EMULATED_CORES", ""));

    private static final List<String> JVM_FLAGS = List.of(
            "--enable-native-access=ALL-UNNAMED",
            "--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED",
            "-XX:-UsePerfData");
    private static final long EXIT_SECONDS = 10;

    private final Inbox inbox = new Inbox();
    private final List<Process> processes = new ArrayList<>();
    private final List<PrintStream> inputs = new ArrayList<>();
    private final Path directory = Files.createTempDirectory("interlock-");
    private boolean closed;

    private LocalCluster() throws IOException {
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    /** Starts a process for each node, and doesn't wait for them. */
    public static LocalCluster start(
            Class<? extends NodeProgram> program, int nodes, TransportChoice transport, List<String> jvmOptions)
            throws IOException {
        String host = hostFor(transport);
        List<Integer> ports = freePorts(host, 2 * nodes);
        LocalCluster cluster = new LocalCluster();
        try {
            for (int id = 1; id <= nodes; id++) {
                cluster.launch(
                        program, new Placement(id, host, ports, cluster.directory.toString(), transport), jvmOptions);
            }
        } catch (IOException failure) {
            cluster.close();
            throw failure;
        }
        return cluster;
    }

    /** Sends a value to every node's {@link Parent#receive}. */
    public synchronized void broadcast(Object value) {
        inputs.forEach(input -> input.println(Line.JSON.toJson(value)));
    }

    /**
     * Waits for a node's next value.
     *
     * @throws IllegalStateException if any node fails first, with its message
     */
    public <T> T receive(int nodeId, Class<T> type) throws InterruptedException {
        return inbox.take(nodeId, type);
    }

    /** Waits for every node's next value. */
    public <T> List<T> gather(Class<T> type) throws InterruptedException {
        List<T> values = new ArrayList<>();
        for (int id = 1; id <= processes.size(); id++) {
            values.add(receive(id, type));
        }
        return values;
    }

    /** What a node has logged so far. */
    public List<String> log(int nodeId) {
        return inbox.log(nodeId);
    }

    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        inbox.close();
        inputs.forEach(PrintStream::close);
        // They get a moment to end by themselves, so that a profiler can write its file.
        processes.stream()
                .map(process -> process.onExit().completeOnTimeout(process, EXIT_SECONDS, TimeUnit.SECONDS))
                .toList()
                .forEach(exit -> exit.join().destroyForcibly().onExit().join());
        IoUtil.delete(directory.toFile(), true);
    }

    private synchronized void launch(Class<?> program, Placement placement, List<String> jvmOptions)
            throws IOException {
        if (closed) {
            return;
        }
        List<String> command = new ArrayList<>();
        if (EMULATED_CORES > 0) {
            command.addAll(List.of("taskset", "--cpu-list", String.valueOf((placement.nodeId() - 1) % EMULATED_CORES)));
        }
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(JVM_FLAGS);
        command.addAll(jvmOptions);
        command.addAll(List.of("-classpath", System.getProperty("java.class.path"), NodeMain.class.getName()));
        command.addAll(List.of(program.getName(), Line.JSON.toJson(placement)));
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        processes.add(process);
        inputs.add(new PrintStream(process.getOutputStream(), true, UTF_8));
        Thread.ofPlatform().daemon().start(() -> listen(placement.nodeId(), process));
    }

    private void listen(int nodeId, Process process) {
        try {
            process.inputReader().lines().forEach(line -> inbox.onLine(nodeId, line));
        } catch (UncheckedIOException _) {
            // Ending a process closes this stream.
        }
        inbox.onExit(nodeId, process.onExit().join().exitValue());
    }

    /** RDMA devices don't serve the loopback address. {@code ci/softroce} names the address of its own. */
    public static String hostFor(TransportChoice transport) {
        String loopback = InetAddress.getLoopbackAddress().getHostAddress();
        return transport == TransportChoice.VERBS ? System.getenv().getOrDefault("RXE_ADDRESS", loopback) : loopback;
    }

    /** Distinct ports on which nothing listens just now. */
    public static List<Integer> freePorts(String host, int count) throws IOException {
        List<ServerSocket> sockets = new ArrayList<>();
        try {
            while (sockets.size() < count) {
                sockets.add(new ServerSocket(0, 1, InetAddress.getByName(host)));
            }
            return sockets.stream().map(ServerSocket::getLocalPort).toList();
        } catch (IOException failure) {
            throw new IOException("can't listen on " + host + ": " + failure.getMessage(), failure);
        } finally {
            CloseHelper.closeAll(sockets);
        }
    }
}
