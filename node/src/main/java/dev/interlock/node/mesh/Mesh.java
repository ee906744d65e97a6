package dev.interlock.node.mesh;

import dev.interlock.engine.spi.FramePool;
import dev.interlock.engine.spi.Network;
import dev.interlock.node.Config;
import dev.interlock.node.StartException;
import dev.interlock.node.TransportChoice;
import dev.interlock.shm.Poller;
import dev.interlock.shm.Socket;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.nio.file.FileSystemException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.agrona.CloseHelper;

/** A node's frames, and its channels to every other declared node. It runs no protocol over them. */
public final class Mesh implements AutoCloseable {
    static final Logger LOG = System.getLogger("dev.interlock.node");

    private final Config config;
    private final List<AutoCloseable> newestFirst;
    private final FramePool frames;
    private final List<Network> networks = new ArrayList<>();
    private final int epoch;

    private Mesh(Config config, Host host, List<AutoCloseable> newestFirst) throws IOException, InterruptedException {
        this.config = config;
        this.newestFirst = newestFirst;
        long startNs = System.nanoTime();
        DurableFiles.createDirectories(config.directory());
        Secret secret = Secret.load(config.directory());
        Socket port = own(listen(config));
        // Holding the port shows that no other process is this node, and about to write this file.
        EpochFile epochFile = new EpochFile(config.directory(), config.nodeId());
        int lastEpoch = epochFile.read();
        Transports transports = own(new Transports(config, host));
        transports.checkNamedVerbs();
        frames = transports.frames();
        List<Poller> pollers = new ArrayList<>();
        while (pollers.size() < config.lanes()) {
            pollers.add(own(new Poller()));
        }

        Roster roster = new Roster(config, startNs, lastEpoch);
        Handshake handshake = new Handshake(config, host.protocolVersion(), secret, roster);
        Refusals refusals = new Refusals(config.nodeId(), roster);
        own(new Listener(port, handshake, roster, refusals)).start();
        List<List<Link>> peers = join(new Joiner.Context(config, roster, handshake, refusals, transports, pollers));

        List<Link> firstLane = lane(peers, 0);
        for (Link link : firstLane) {
            lastEpoch = Math.max(lastEpoch, link.connection().lastEpoch());
            LOG.log(
                    Level.INFO,
                    "node %d reaches node %d over %s: %s"
                            .formatted(config.nodeId(), link.connection().peerId(), link.transport(), link.reason()));
        }
        epoch = epochFile.advancePast(lastEpoch);
        if (firstLane.stream().noneMatch(link -> link.transport() == TransportChoice.VERBS)) {
            transports.releaseVerbs();
        }
        int self = config.nodeIds().indexOf(config.nodeId());
        for (int lane = 0; lane < config.lanes(); lane++) {
            networks.add(new ChannelSet(self, lane(peers, lane), pollers.get(lane)));
        }
    }

    /**
     * Waits until every pair of declared nodes is connected, and stores the new epoch.
     *
     * @throws StartException if that fails, with nothing left open
     */
    public static Mesh connect(Config config) {
        return connect(config, Host.THIS);
    }

    static Mesh connect(Config config, Host host) {
        List<AutoCloseable> opened = new ArrayList<>();
        try {
            return new Mesh(config, host, opened);
        } catch (IOException | InterruptedException | RuntimeException | Error e) {
            CloseHelper.quietCloseAll(opened);
            throw explain(config, e);
        }
    }

    /** Where this node's blocks live. */
    public FramePool frames() {
        return frames;
    }

    /** One network for each lane. */
    public List<Network> networks() {
        return List.copyOf(networks);
    }

    /** The same on every node, and greater than any epoch that one of them has served in. */
    public int epoch() {
        return epoch;
    }

    /** Closes the networks, which nobody uses any more, then the port, the transports and the frames. */
    @Override
    public synchronized void close() {
        try {
            CloseHelper.closeAll(newestFirst);
        } finally {
            newestFirst.clear();
        }
    }

    /** Each peer's links, by lane. */
    private List<List<Link>> join(Joiner.Context context) throws InterruptedException {
        List<Joiner> joiners = config.nodeIds().stream()
                .filter(id -> id != config.nodeId())
                .map(id -> new Joiner(context, id))
                .toList();
        ExecutorService threads = Executors.newThreadPerTaskExecutor(
                Thread.ofPlatform().daemon().name("interlock-join").factory());
        try (threads) {
            try {
                joiners.forEach(threads::execute);
                context.roster().awaitComplete();
            } catch (InterruptedException | RuntimeException | Error e) {
                threads.shutdownNow();
                joiners.forEach(Joiner::cancel);
                throw e;
            }
        } finally {
            context.roster().end();
            joiners.forEach(joiner -> joiner.links().forEach(this::own));
        }
        return joiners.stream().map(Joiner::links).toList();
    }

    private <T extends AutoCloseable> T own(T resource) {
        newestFirst.addFirst(resource);
        return resource;
    }

    private static List<Link> lane(List<List<Link>> peers, int lane) {
        return peers.stream().map(links -> links.get(lane)).toList();
    }

    private static Socket listen(Config config) {
        try {
            return Socket.listen(config.address());
        } catch (IOException e) {
            throw new StartException(
                    "node " + config.nodeId() + " " + e.getMessage()
                            + "; its entry in nodes needs an address of this host, and a port that nothing else uses",
                    e);
        }
    }

    private static StartException explain(Config config, Throwable failure) {
        String node = "node " + config.nodeId();
        return switch (failure) {
            case StartException explained -> explained;
            case InterruptedException _ -> {
                Thread.currentThread().interrupt();
                yield new StartException(node + " was interrupted while it waited for its peers", failure);
            }
            case FileSystemException _ ->
                new StartException(
                        node + " needs a directory that it can read and write, and " + config.directory()
                                + " is not one: " + failure,
                        failure);
            case UncheckedIOException _, OutOfMemoryError _ ->
                new StartException(node + " can't start: " + failure.getMessage(), failure);
            default -> new StartException(node + " can't start: " + failure, failure);
        };
    }
}
