package dev.interlock.shmtransport;

import dev.interlock.engine.spi.Endpoint;
import dev.interlock.engine.spi.FramePool;
import dev.interlock.engine.spi.Transport;
import dev.interlock.engine.spi.TransportUnavailableException;
import dev.interlock.shm.Poller;
import dev.interlock.shm.SharedFile;
import dev.interlock.shm.Socket;
import java.io.IOException;
import java.nio.file.Path;

/**
 * Joins nodes on one host through shared memory. A block is copied once, from its frame into the peer's.
 *
 * <p>Peers map the node's frames, so this transport makes the pool. They must run as the same user, and see each other
 * in /proc.
 */
public final class ShmTransport implements Transport {
    /** The name by which a user chooses it. */
    public static final String NAME = "shm";

    /** Where Linux keeps shared memory. */
    public static final Path DEFAULT_DIRECTORY = Path.of("/dev/shm");

    private final Path directory;
    private final SharedFile pool;
    private final FramePool frames;
    private final PeerPools peerPools = new PeerPools();

    /**
     * Reserves a pool of so many frames in the file system of {@code directory}, which should be a tmpfs.
     *
     * @throws TransportUnavailableException if there is no room, or no such directory
     */
    public ShmTransport(Path directory, int frames) {
        if (frames < 1) {
            throw new IllegalArgumentException("a pool needs at least 1 frame, not " + frames);
        }
        this.directory = directory;
        pool = create((long) frames * FramePool.FRAME_BYTES);
        this.frames = new FramePool(pool.region());
    }

    /** The node's pool, which other transports may use too. It is freed by {@link #close}. */
    public FramePool frames() {
        return frames;
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Endpoint open(int peer, Socket socket, Poller poller) {
        return new ShmEndpoint(peer, socket, poller, pool, create(Ring.BYTES), peerPools);
    }

    @Override
    public void close() {
        pool.close();
    }

    static TransportUnavailableException unavailable(IOException cause) {
        return new TransportUnavailableException(String.valueOf(cause.getMessage()));
    }

    private SharedFile create(long bytes) {
        try {
            return SharedFile.create(directory, bytes);
        } catch (IOException e) {
            throw unavailable(e);
        }
    }
}
