package dev.interlock.tcp;

import static dev.interlock.engine.spi.FramePool.FRAME_BYTES;

import dev.interlock.engine.spi.BrokenChannelException;
import dev.interlock.engine.spi.Channel;
import dev.interlock.engine.spi.FramePool;
import dev.interlock.engine.spi.Messages;
import dev.interlock.engine.spi.Receiver;
import dev.interlock.shm.BulkCopy;
import dev.interlock.shm.Socket;
import dev.interlock.shm.Streams;
import java.io.IOException;
import org.agrona.DirectBuffer;

/**
 * A stream of records, with one system call to a flush and one to a poll. A block is copied into its frame only once
 * all of it is here, so a connection that breaks never leaves half of one.
 *
 * <pre>
 *  0 message | 56 stamp | 60 target frame, or -1 | 64 the block, if there is a target
 * </pre>
 *
 * The stamp counts records from an arbitrary number, so that stray bytes are not taken for a message.
 */
final class TcpChannel implements Channel {
    private static final int STAMP = MESSAGE_BYTES;
    private static final int TARGET = STAMP + Integer.BYTES;
    private static final int HEADER_BYTES = TARGET + Integer.BYTES;
    private static final int NO_BLOCK = -1;
    private static final int FIRST_STAMP = 0x494C4B31;

    private final int peer;
    private final Socket socket;
    private final Streams streams;
    private final FramePool frames;
    private final int peerFrames;
    private final Backlog output = new Backlog();
    private final Backlog input = new Backlog();
    private int outputStamp = FIRST_STAMP;
    private int inputStamp = FIRST_STAMP;
    private long blocksSent;
    private boolean closed;

    TcpChannel(int peer, Socket socket, Streams streams, FramePool frames, int peerFrames) {
        this.peer = peer;
        this.socket = socket;
        this.streams = streams;
        this.frames = frames;
        this.peerFrames = peerFrames;
        streams.add(socket.descriptor(), peer);
    }

    @Override
    public String transport() {
        return TcpTransport.NAME;
    }

    @Override
    public boolean send(DirectBuffer message) {
        if (!makeRoom(HEADER_BYTES)) {
            return false;
        }
        appendHeader(message, NO_BLOCK);
        return true;
    }

    @Override
    public boolean sendBlock(DirectBuffer message, int sourceFrame, int targetFrame) {
        BrokenChannelException.checkTarget(peer, targetFrame, peerFrames);
        long source = frames.address(sourceFrame);
        if (!makeRoom(HEADER_BYTES + FRAME_BYTES)) {
            return false;
        }
        appendHeader(message, targetFrame);
        BulkCopy.copy(source, output.address(output.append(FRAME_BYTES)), FRAME_BYTES);
        blocksSent++;
        return true;
    }

    @Override
    public long blocksSent() {
        return blocksSent;
    }

    @Override
    public boolean flush() {
        if (output.size() > 0) {
            try {
                output.sendTo(socket);
            } catch (IOException e) {
                throw new BrokenChannelException(peer, e);
            }
        }
        return output.size() == 0;
    }

    @Override
    public int poll(Receiver receiver) {
        try {
            input.receiveFrom(socket);
        } catch (IOException e) {
            throw new BrokenChannelException(peer, e);
        }
        // Every whole record goes now, so that the socket alone says whether there is input.
        int count = 0;
        while (input.size() >= HEADER_BYTES && deliver(receiver)) {
            count++;
        }
        return count;
    }

    @Override
    public boolean arm() {
        streams.unmute(peer);
        return true;
    }

    @Override
    public void disarm() {
        streams.mute(peer);
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            streams.remove(socket.descriptor(), peer);
            output.close();
            input.close();
        }
    }

    private boolean makeRoom(int bytes) {
        if (!output.hasRoom(bytes)) {
            flush();
        }
        return output.hasRoom(bytes);
    }

    private void appendHeader(DirectBuffer message, int target) {
        int record = output.append(HEADER_BYTES);
        Messages.copy(message, 0, output.address(record));
        output.buffer().putInt(record + STAMP, outputStamp++);
        output.buffer().putInt(record + TARGET, target);
    }

    /** Hands over the first record, unless part of its block has yet to come. */
    private boolean deliver(Receiver receiver) {
        int record = input.start();
        if (input.buffer().getInt(record + STAMP) != inputStamp) {
            throw new BrokenChannelException(peer, "it sent bytes that are not an Interlock message");
        }
        int target = input.buffer().getInt(record + TARGET);
        if (target != NO_BLOCK) {
            if (input.size() < HEADER_BYTES + FRAME_BYTES) {
                return false;
            }
            if (target < 0 || target >= frames.frames() || !receiver.isOffered(target)) {
                throw new BrokenChannelException(peer, "it sent a block to frame " + target + ", which awaits none");
            }
            BulkCopy.copy(input.address(record + HEADER_BYTES), frames.address(target), FRAME_BYTES);
            input.consume(FRAME_BYTES);
        }
        input.consume(HEADER_BYTES);
        inputStamp++;
        receiver.onMessage(peer, input.buffer(), record);
        return true;
    }
}
