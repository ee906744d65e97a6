package dev.interlock.shmtransport;

import dev.interlock.engine.spi.Channel;
import dev.interlock.engine.spi.Endpoint;
import dev.interlock.engine.spi.FramePool;
import dev.interlock.engine.spi.TransportUnavailableException;
import dev.interlock.shm.Poller;
import dev.interlock.shm.Region;
import dev.interlock.shm.SharedFile;
import dev.interlock.shm.SharedFile.Handle;
import dev.interlock.shm.Socket;
import java.io.IOException;
import java.nio.ByteBuffer;

/** Owns the ring that we will read. An address is the handle of that ring, then the handle of the frame pool. */
final class ShmEndpoint implements Endpoint {
    private static final int ADDRESS_BYTES = 2 * Handle.BYTES;
    private static final String MALFORMED = "its shared-memory address is malformed";

    private final int peer;
    private final Socket socket;
    private final Poller poller;
    private final SharedFile pool;
    private final SharedFile ring;
    private final PeerPools peerPools;
    private boolean connected;

    ShmEndpoint(int peer, Socket socket, Poller poller, SharedFile pool, SharedFile ring, PeerPools peerPools) {
        this.peer = peer;
        this.socket = socket;
        this.poller = poller;
        this.pool = pool;
        this.ring = ring;
        this.peerPools = peerPools;
    }

    @Override
    public byte[] address() {
        ByteBuffer address = ByteBuffer.allocate(ADDRESS_BYTES);
        ring.handle().put(address);
        pool.handle().put(address);
        return address.array();
    }

    @Override
    public Channel connect(byte[] peerAddress) {
        if (peerAddress.length != ADDRESS_BYTES) {
            throw new TransportUnavailableException(MALFORMED);
        }
        ByteBuffer address = ByteBuffer.wrap(peerAddress);
        Handle peerRing = Handle.get(address);
        Handle peerPool = Handle.get(address);
        if (peerRing.bytes() != Ring.BYTES) {
            throw new TransportUnavailableException(MALFORMED);
        }
        try {
            return connect(peerRing.map(), peerPool);
        } catch (IOException e) {
            throw ShmTransport.unavailable(e);
        }
    }

    @Override
    public void close() {
        if (!connected) {
            ring.close();
        }
    }

    private Channel connect(Region peerRing, Handle peerPool) throws IOException {
        PeerPools.Mapping peerFrames;
        try {
            peerFrames = peerPools.acquire(peerPool);
        } catch (IOException e) {
            peerRing.close();
            throw e;
        }
        connected = true;
        Doorbell doorbell = new Doorbell(socket, poller);
        return new ShmChannel(
                peer,
                new RingReader(ring),
                new RingWriter(peerRing),
                doorbell,
                new FramePool(pool.region()),
                peerFrames);
    }
}
