package dev.interlock.node.mesh;

import dev.interlock.engine.spi.Endpoint;
import dev.interlock.engine.spi.FramePool;
import dev.interlock.engine.spi.Transport;
import dev.interlock.engine.spi.TransportUnavailableException;
import dev.interlock.node.Config;
import dev.interlock.node.StartException;
import dev.interlock.node.TransportChoice;
import dev.interlock.shm.Poller;
import dev.interlock.shmtransport.ShmTransport;
import dev.interlock.tcp.TcpTransport;
import dev.interlock.verbs.VerbsTransport;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Supplier;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/** A node's frame pool, and the transports that write into it. None is set up unless a peer may need it. */
final class Transports implements AutoCloseable {
    private final Config config;
    private final Set<Integer> shmPeers = new HashSet<>();
    private final @Nullable ShmTransport shm;
    private final FramePool frames;
    private final Transport tcp;
    private @Nullable Transport verbs;

    Transports(Config config, Host host) {
        this.config = config;
        config.nodes().forEach((id, address) -> {
            boolean near =
                    config.transport() == TransportChoice.AUTO && host.owns().test(address.getAddress());
            if (id != config.nodeId() && (near || config.transport() == TransportChoice.SHM)) {
                shmPeers.add(id);
            }
        });
        shm = shmPeers.isEmpty() ? null : reserve(() -> new ShmTransport(config.shmDirectory(), config.cacheBlocks()));
        frames = shm == null ? FramePool.allocate(config.cacheBlocks()) : shm.frames();
        tcp = new TcpTransport(frames);
    }

    FramePool frames() {
        return frames;
    }

    /** Fails now, without waiting for a peer, if the setting names verbs and they can't work here. */
    void checkNamedVerbs() {
        try {
            if (config.transport() == TransportChoice.VERBS) {
                verbs();
            }
        } catch (TransportUnavailableException e) {
            throw new StartException(
                    "transport=verbs can't work on node " + config.nodeId() + ": " + e.getMessage(), e);
        }
    }

    /** Prepares our end of a channel, or throws {@link TransportUnavailableException}. */
    Endpoint open(TransportChoice choice, Connection connection, Poller poller) {
        int peer = config.nodeIds().indexOf(connection.peerId());
        return switch (choice) {
            case SHM -> {
                Transport near = shmTo(connection.peerId());
                yield reserve(() -> near.open(peer, connection.socket(), poller));
            }
            case VERBS -> verbs().open(peer, connection.socket(), poller);
            case TCP -> tcp.open(peer, connection.socket(), poller);
            case AUTO -> throw new IllegalArgumentException("auto is not a transport");
        };
    }

    /** Unlocks the pool's memory. No channel uses verbs. */
    synchronized void releaseVerbs() {
        CloseHelper.close(verbs);
        verbs = null;
    }

    @Override
    public void close() {
        CloseHelper.closeAll(this::releaseVerbs, tcp, shm == null ? frames.region() : shm);
    }

    /** A lack of shared memory ends the start even under auto: falling back would hide a far slower node. */
    private <T> T reserve(Supplier<T> sharedMemory) {
        try {
            return sharedMemory.get();
        } catch (TransportUnavailableException e) {
            throw new StartException(
                    "node " + config.nodeId() + " can't use shared memory: " + e.getMessage()
                            + ". See the settings cache.blocks and shm.directory, or set transport=tcp",
                    e);
        }
    }

    private Transport shmTo(int peerId) {
        if (shm == null || !shmPeers.contains(peerId)) {
            throw new TransportUnavailableException("node " + peerId + " is on another host");
        }
        return shm;
    }

    private synchronized Transport verbs() {
        if (verbs == null) {
            verbs = new VerbsTransport(config.address().getAddress(), frames);
        }
        return verbs;
    }
}
