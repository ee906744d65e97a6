package dev.interlock.shmtransport;

import dev.interlock.engine.spi.BrokenChannelException;
import dev.interlock.engine.spi.Channel;
import dev.interlock.engine.spi.FramePool;
import dev.interlock.engine.spi.Receiver;
import dev.interlock.shm.BulkCopy;
import java.io.IOException;
import org.agrona.DirectBuffer;

/** A ring each way, and the peer's frames to copy blocks into. While both ends poll, it stays out of the kernel. */
final class ShmChannel implements Channel {
    private final int peer;
    private final RingReader input;
    private final RingWriter output;
    private final Doorbell doorbell;
    private final FramePool frames;
    private final PeerPools.Mapping peerPool;
    private long blocksSent;
    private boolean closed;

    ShmChannel(
            int peer,
            RingReader input,
            RingWriter output,
            Doorbell doorbell,
            FramePool frames,
            PeerPools.Mapping peerPool) {
        this.peer = peer;
        this.input = input;
        this.output = output;
        this.doorbell = doorbell;
        this.frames = frames;
        this.peerPool = peerPool;
    }

    @Override
    public String transport() {
        return ShmTransport.NAME;
    }

    @Override
    public boolean send(DirectBuffer message) {
        if (!output.hasRoom()) {
            return false;
        }
        output.write(message);
        return true;
    }

    @Override
    public boolean sendBlock(DirectBuffer message, int sourceFrame, int targetFrame) {
        FramePool peerFrames = peerPool.frames();
        BrokenChannelException.checkTarget(peer, targetFrame, peerFrames.frames());
        if (!output.hasRoom()) {
            return false;
        }
        BulkCopy.copy(frames.address(sourceFrame), peerFrames.address(targetFrame), FramePool.FRAME_BYTES);
        blocksSent++;
        output.write(message);
        return true;
    }

    @Override
    public long blocksSent() {
        return blocksSent;
    }

    @Override
    public boolean flush() {
        if (output.publish()) {
            try {
                doorbell.ring();
            } catch (IOException e) {
                throw new BrokenChannelException(peer, e);
            }
        }
        return true;
    }

    @Override
    public int poll(Receiver receiver) {
        int count = input.read(peer, receiver);
        return count == 0 && doorbell.needsAnswer() ? answer(receiver) : count;
    }

    @Override
    public boolean arm() {
        return input.arm();
    }

    @Override
    public void disarm() {
        input.disarm();
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            doorbell.close();
            input.close();
            output.close();
            peerPool.release();
        }
    }

    /** Looks at the ring again afterwards: the bell may have been for a newer message, or that was the peer's last. */
    private int answer(Receiver receiver) {
        try {
            doorbell.answer();
        } catch (IOException e) {
            int count = input.read(peer, receiver);
            if (count == 0) {
                throw new BrokenChannelException(peer, e);
            }
            return count;
        }
        return input.read(peer, receiver);
    }
}
