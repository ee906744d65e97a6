package dev.interlock.verbs;

import dev.interlock.engine.spi.Endpoint;
import dev.interlock.engine.spi.FramePool;
import dev.interlock.engine.spi.Transport;
import dev.interlock.engine.spi.TransportUnavailableException;
import dev.interlock.ffm.verbs.Verbs;
import dev.interlock.shm.Poller;
import dev.interlock.shm.Socket;
import java.net.InetAddress;

/**
 * RDMA through libibverbs, on RoCE v2 or InfiniBand. Each channel is a reliable-connected queue pair. Messages go inline,
 * and a block is one one-sided write from our frame into the peer's.
 */
public final class VerbsTransport implements Transport {
    /** What {@link #name} returns. */
    public static final String NAME = "verbs";

    private final Resources resources = new Resources();
    private final FramePool frames;
    private final Device device;
    private final Device.Keys frameKeys;

    /**
     * Opens the device that has {@code address}, and locks all the frames in memory. Close it before the frames.
     *
     * @throws TransportUnavailableException with no libibverbs, no device for the address, or too little locked memory
     */
    public VerbsTransport(InetAddress address, FramePool frames) {
        this.frames = frames;
        try {
            device = Device.open(address, resources);
            int access = Verbs.IBV_ACCESS_LOCAL_WRITE() | Verbs.IBV_ACCESS_REMOTE_WRITE();
            frameKeys = device.register(frames.region(), access, frames.region().size(), resources);
        } catch (RuntimeException failure) {
            resources.close();
            throw failure;
        }
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public synchronized Endpoint open(int peer, Socket socket, Poller poller) {
        if (resources.isClosed()) {
            throw new IllegalStateException("the transport is closed");
        }
        return new VerbsEndpoint(device, frames, frameKeys, peer, socket, poller);
    }

    @Override
    public synchronized void close() {
        resources.close();
    }
}
