package dev.interlock.node;

import dev.interlock.shm.Affinity;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One node's settings. Each is described at its method in {@link Builder}. Making a config checks them all, and throws
 * an {@link IllegalArgumentException} that names the first wrong one.
 */
public record Config(
        int nodeId,
        SortedMap<Integer, InetSocketAddress> nodes,
        Path directory,
        TransportChoice transport,
        int cacheBlocks,
        int lanes,
        List<Integer> lmsCores,
        boolean callerRuns,
        Duration spin,
        int maxSessions,
        int maxLocks,
        int cachedLocks,
        Duration deadlockDelay,
        Path shmDirectory,
        Duration joinTimeout) {

    /** The most nodes that a cluster may have. */
    public static final int MAX_NODES = 64;

    private static final int MAX_NODE_ID = 65_535;
    private static final int MAX_PORT = 65_535;
    private static final int MAX_LANES = 64;
    private static final int MIN_BLOCKS_PER_LANE = 8;
    private static final int DEFAULT_CACHED_LOCKS = 65_536;
    private static final Duration LONGEST = Duration.ofDays(365);

    public Config {
        nodes = Collections.unmodifiableSortedMap(new TreeMap<>(Map.copyOf(nodes)));
        lmsCores = List.copyOf(lmsCores);
        checkNodes(nodes);
        check(nodes.containsKey(nodeId), "node.id", nodeId + " is not among the declared nodes " + nodes.keySet());
        checkRange("lanes", lanes, 1, MAX_LANES);
        check(
                cacheBlocks >= MIN_BLOCKS_PER_LANE * lanes,
                "cache.blocks",
                "must be at least %d (%d for each lane), not %d"
                        .formatted(MIN_BLOCKS_PER_LANE * lanes, MIN_BLOCKS_PER_LANE, cacheBlocks));
        checkRange("sessions.max", maxSessions, 1, 1_000_000);
        checkRange("locks.max", maxLocks, 1, 1 << 24);
        check(
                cachedLocks >= 0 && cachedLocks <= maxLocks,
                "locks.cached",
                "must be from 0 to locks.max (" + maxLocks + "), not " + cachedLocks);
        checkTime("spin", spin);
        checkTime("deadlock.delay", deadlockDelay);
        checkTime("join.timeout", joinTimeout);
        check(joinTimeout.isPositive(), "join.timeout", "must be more than zero");
        checkCores(lmsCores, lanes);
    }

    /** A builder that has every default. It needs {@code nodeId}, {@code directory}, and {@code node} for each node. */
    public static Builder builder() {
        return new Builder();
    }

    /** The address on which this node listens. */
    public InetSocketAddress address() {
        return Objects.requireNonNull(nodes.get(nodeId));
    }

    /** Every node's id, sorted. */
    public List<Integer> nodeIds() {
        return List.copyOf(nodes.keySet());
    }

    private static void checkNodes(SortedMap<Integer, InetSocketAddress> nodes) {
        check(!nodes.isEmpty(), "nodes", "is required: declare every node, this one too");
        check(nodes.size() <= MAX_NODES, "nodes", "a cluster has at most " + MAX_NODES + ", not " + nodes.size());
        Map<InetSocketAddress, Integer> owners = new HashMap<>();
        nodes.forEach((id, address) -> {
            check(id >= 0 && id <= MAX_NODE_ID, "nodes", "an id is from 0 to " + MAX_NODE_ID + ", not " + id);
            String host = address.getHostString();
            check(!address.isUnresolved(), "nodes", "node " + id + "'s host '" + host + "' is unknown");
            check(
                    !address.getAddress().isAnyLocalAddress(),
                    "nodes",
                    "node " + id + " has the wildcard address " + host + "; give the one that its peers reach it on");
            checkPort(id, address.getPort());
            Integer other = owners.put(address, id);
            check(
                    other == null,
                    "nodes",
                    other + " and " + id + " have one address, " + host + ":" + address.getPort());
        });
    }

    private static void checkPort(int id, int port) {
        check(port >= 1 && port <= MAX_PORT, "nodes", "node " + id + "'s port must be from 1 to 65535, not " + port);
    }

    private static void checkCores(List<Integer> cores, int lanes) {
        if (cores.isEmpty()) {
            return;
        }
        check(cores.size() == lanes, "lms.cores", "must give one core for each of " + lanes + " lanes, not " + cores);
        check(Set.copyOf(cores).size() == lanes, "lms.cores", cores + " repeats a core; each lane needs its own");
        JvmFlags.require();
        List<Integer> allowed = Affinity.allowedCores();
        check(allowed.containsAll(cores), "lms.cores", "this process may run on " + allowed + ", not on " + cores);
    }

    private static void checkRange(String setting, int value, int min, int max) {
        check(value >= min && value <= max, setting, "must be from " + min + " to " + max + ", not " + value);
    }

    private static void checkTime(String setting, Duration time) {
        check(!time.isNegative() && time.compareTo(LONGEST) <= 0, setting, "must be from 0 to 365 days, not " + time);
    }

    private static void check(boolean holds, String setting, String problem) {
        if (!holds) {
            throw new IllegalArgumentException(setting + ": " + problem);
        }
    }

    private static <T> T required(String setting, @Nullable T value) {
        check(value != null, setting, "is required");
        return Objects.requireNonNull(value);
    }

    /** Gathers settings. It may be changed and built again, say once for each node of a test. */
    public static final class Builder {
        private final SortedMap<Integer, InetSocketAddress> nodes = new TreeMap<>();
        private @Nullable Integer nodeId;
        private @Nullable Path directory;
        private TransportChoice transport = TransportChoice.AUTO;
        private int cacheBlocks = 16_384;
        private int lanes = 1;
        private List<Integer> lmsCores = List.of();
        private boolean callerRuns = true;
        private Duration spin = Duration.ofNanos(50_000);
        private int maxSessions = 16_384;
        private int maxLocks = 1 << 20;
        private @Nullable Integer cachedLocks;
        private Duration deadlockDelay = Duration.ofMillis(2);
        private Path shmDirectory = Path.of("/dev/shm");
        private Duration joinTimeout = Duration.ofSeconds(30);

        private Builder() {}

        /** {@code node.id}: which of the declared nodes this is. Required. */
        public Builder nodeId(int id) {
            nodeId = id;
            return this;
        }

        /** {@code nodes}: declares one node, with an id from 0 to 65,535. Every node must declare the same list. */
        public Builder node(int id, String host, int port) {
            check(!nodes.containsKey(id), "nodes", "the id " + id + " is declared twice");
            check(!host.isBlank(), "nodes", "node " + id + " has no host");
            checkPort(id, port);
            nodes.put(id, new InetSocketAddress(host, port));
            return this;
        }

        /** {@code directory}: a durable home for the secret and the epoch. Nodes on one host may share it. Required. */
        public Builder directory(Path path) {
            directory = path;
            return this;
        }

        /** {@code transport}: how to reach peers. The default is {@link TransportChoice#AUTO}. */
        public Builder transport(TransportChoice choice) {
            transport = choice;
            return this;
        }

        /** {@code cache.blocks}: the number of 8 KB frames, at least 8 for each lane. The default is 16,384. */
        public Builder cacheBlocks(int frames) {
            cacheBlocks = frames;
            return this;
        }

        /** {@code lanes}: the number of LMS threads, up to 64 and the same on every node. The default is 1. */
        public Builder lanes(int count) {
            lanes = count;
            return this;
        }

        /** {@code lms.cores}: a core for each lane's thread to spin on. With none, the default, idle threads sleep. */
        public Builder lmsCores(List<Integer> cores) {
            lmsCores = List.copyOf(cores);
            return this;
        }

        /** {@code lanes.caller-runs}: whether a caller runs a free lane itself, to save a hand-off. On by default. */
        public Builder callerRuns(boolean enabled) {
            callerRuns = enabled;
            return this;
        }

        /** {@code spin}: how long callers and LMS threads poll before they sleep. The default is 50 µs. */
        public Builder spin(Duration time) {
            spin = time;
            return this;
        }

        /** {@code sessions.max}: the most sessions open at once, up to 1,000,000. The default is 16,384. */
        public Builder maxSessions(int count) {
            maxSessions = count;
            return this;
        }

        /**
         * {@code locks.max}: the (session, resource) pairs that this node's sessions may hold or await in each lane, up
         * to 16,777,216. The default is 1,048,576.
         */
        public Builder maxLocks(int count) {
            maxLocks = count;
            return this;
        }

        /**
         * {@code locks.cached}: the cached grants in each lane, up to {@code locks.max}; 0 turns delegation off. The
         * default is 65,536, or {@code locks.max} if that is less.
         */
        public Builder cachedLocks(int count) {
            cachedLocks = count;
            return this;
        }

        /** {@code deadlock.delay}: how long a wait lasts before the detector looks at it. The default is 2 ms. */
        public Builder deadlockDelay(Duration time) {
            deadlockDelay = time;
            return this;
        }

        /** {@code shm.directory}: a memory file system for the shm transport. The default is {@code /dev/shm}. */
        public Builder shmDirectory(Path path) {
            shmDirectory = path;
            return this;
        }

        /** {@code join.timeout}: how long a start waits for all declared nodes. The default is 30 s. */
        public Builder joinTimeout(Duration time) {
            joinTimeout = time;
            return this;
        }

        /**
         * Checks the settings.
         *
         * @throws IllegalArgumentException naming the first that is wrong or missing
         * @throws StartException if checking {@code lms.cores} needs a JVM flag that is missing
         */
        public Config build() {
            return new Config(
                    required("node.id", nodeId),
                    nodes,
                    required("directory", directory),
                    transport,
                    cacheBlocks,
                    lanes,
                    lmsCores,
                    callerRuns,
                    spin,
                    maxSessions,
                    maxLocks,
                    cachedLocks != null ? cachedLocks : Math.min(DEFAULT_CACHED_LOCKS, maxLocks),
                    deadlockDelay,
                    shmDirectory,
                    joinTimeout);
        }
    }
}
