package dev.interlock.verbs;

import dev.interlock.engine.spi.Channel;
import dev.interlock.engine.spi.Endpoint;
import dev.interlock.engine.spi.FramePool;
import dev.interlock.ffm.verbs.Verbs;
import dev.interlock.shm.Poller;
import dev.interlock.shm.Region;
import dev.interlock.shm.Socket;
import java.security.SecureRandom;

/** A queue pair with its receives posted, which waits to learn its peer. */
final class VerbsEndpoint implements Endpoint {
    /** A fresh first packet number keeps an earlier connection's stray packets from being accepted. */
    private static final SecureRandom RANDOM = new SecureRandom();

    private final Resources resources = new Resources();
    private final FramePool frames;
    private final Device.Keys frameKeys;
    private final int peer;
    private final Socket socket;
    private final Poller poller;
    private final DataPath verbs;
    private final CompletionQueue completions;
    private final QueuePair queuePair;
    private final ReceiveQueue receives;
    private final Address local;
    private boolean connected;

    VerbsEndpoint(Device device, FramePool frames, Device.Keys frameKeys, int peer, Socket socket, Poller poller) {
        this.frames = frames;
        this.frameKeys = frameKeys;
        this.peer = peer;
        this.socket = socket;
        this.poller = poller;
        verbs = new DataPath(device);
        try {
            Region buffers = Region.allocate((long) ReceiveQueue.SLOTS * ReceiveQueue.SLOT_BYTES);
            resources.onClose(buffers::close);
            long lockedBytes = frames.region().size() + buffers.size();
            Device.Keys keys = device.register(buffers, Verbs.IBV_ACCESS_LOCAL_WRITE(), lockedBytes, resources);
            completions = new CompletionQueue(device, verbs, resources);
            queuePair = new QueuePair(device, completions, resources);
            receives = new ReceiveQueue(verbs, queuePair, buffers, keys.local());
            Setup.check("post receives", receives.refill());
        } catch (RuntimeException failure) {
            resources.close();
            throw failure;
        }
        DevicePort port = device.port();
        local = new Address(
                port.roce(),
                port.gid(),
                port.lid(),
                port.mtu(),
                queuePair.number(),
                RANDOM.nextInt(Address.NUMBERS),
                frames.region().address(),
                frames.frames(),
                frameKeys.remote());
    }

    @Override
    public byte[] address() {
        return local.encode();
    }

    @Override
    public Channel connect(byte[] peerAddress) {
        if (connected || resources.isClosed()) {
            throw new IllegalStateException("the endpoint is connected or closed");
        }
        Address remote = Address.decode(peerAddress);
        queuePair.connect(local, remote);
        SendQueue sends = new SendQueue(verbs, queuePair, frameKeys.local(), remote.framesKey());
        Lifeline lifeline = new Lifeline(socket, poller, resources);
        Channel channel = new VerbsChannel(
                peer, remote, frames, sends, receives, completions, lifeline, poller.streams(), resources);
        connected = true;
        return channel;
    }

    @Override
    public void close() {
        if (!connected) {
            resources.close();
        }
    }
}
