package dev.interlock.engine.deadlock;

import dev.interlock.engine.codec.MessageDecoder;
import dev.interlock.engine.messaging.MessageQueue;
import dev.interlock.engine.spi.Channel;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Carries messages from the lanes to LMD. It is never full, and its monitor is held for one copy at a time. */
public final class LmdInbox implements AutoCloseable {
    private final MessageQueue messages = new MessageQueue();
    private final MessageDecoder decoder = new MessageDecoder();
    private volatile @Nullable Thread reader;
    private int node;
    private int lane;

    /** Names the thread to unpark for each message. */
    public void reader(Thread thread) {
        reader = thread;
    }

    public void add(int node, int lane, MessageDecoder message) {
        synchronized (this) {
            messages.add(message.buffer(), message.offset(), ((long) node << Integer.SIZE) | lane);
        }
        wakeReader();
    }

    public void wakeReader() {
        LockSupport.unpark(reader);
    }

    synchronized boolean isEmpty() {
        return messages.isEmpty();
    }

    /** The next message, whose source {@link #node} and {@link #lane} then give; or null. */
    synchronized @Nullable MessageDecoder take() {
        if (messages.isEmpty()) {
            return null;
        }
        node = (int) (messages.peekTag() >>> Integer.SIZE);
        lane = (int) messages.peekTag();
        return decoder.wrap(messages.take(), 0, Channel.MESSAGE_BYTES, 0);
    }

    int node() {
        return node;
    }

    int lane() {
        return lane;
    }

    @Override
    public synchronized void close() {
        messages.close();
    }
}
