package dev.interlock.engine.messaging;

import dev.interlock.engine.spi.Channel;
import java.util.function.IntConsumer;
import org.agrona.DirectBuffer;
import org.agrona.collections.IntArrayQueue;

/** A channel that is never full: what it refuses waits here, in order. */
final class PeerOutput implements AutoCloseable {
    private static final long NO_BLOCK = -1;

    private final Channel channel;
    private final MessageQueue backlog = new MessageQueue();
    private final IntArrayQueue framesInUse = new IntArrayQueue(1024, -1);
    private long blocksSent;

    PeerOutput(Channel channel) {
        this.channel = channel;
    }

    int backlog() {
        return backlog.size();
    }

    void send(DirectBuffer message) {
        send(message, NO_BLOCK);
    }

    void sendBlock(DirectBuffer message, int sourceFrame, int targetFrame) {
        send(message, ((long) sourceFrame << Integer.SIZE) | Integer.toUnsignedLong(targetFrame));
    }

    /** Pushes output on, reports the frames that are no longer being read, and returns whether all is done. */
    boolean flush(IntConsumer onFrameSent) {
        while (!backlog.isEmpty() && offer(backlog.peek(), backlog.peekTag())) {
            backlog.remove();
        }
        boolean flushed = channel.flush();
        while (!framesInUse.isEmpty() && blocksSent < channel.blocksSent()) {
            blocksSent++;
            onFrameSent.accept(framesInUse.pollInt());
        }
        return flushed && backlog.isEmpty() && framesInUse.isEmpty();
    }

    @Override
    public void close() {
        backlog.close();
    }

    private void send(DirectBuffer message, long frames) {
        if (!backlog.isEmpty() || !offer(message, frames)) {
            backlog.add(message, 0, frames);
        }
    }

    private boolean offer(DirectBuffer message, long frames) {
        if (frames == NO_BLOCK) {
            return channel.send(message);
        }
        int source = (int) (frames >>> Integer.SIZE);
        boolean accepted = channel.sendBlock(message, source, (int) frames);
        if (accepted) {
            framesInUse.addInt(source);
        }
        return accepted;
    }
}
