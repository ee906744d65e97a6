package dev.interlock.engine.messaging;

import static dev.interlock.engine.spi.Channel.MESSAGE_BYTES;

import dev.interlock.engine.spi.Messages;
import dev.interlock.shm.Links;
import dev.interlock.shm.Slab;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * An unbounded queue of messages, each with a number that its user chooses.
 *
 * <pre>
 *  0 message | 56 tag | 64 links
 * </pre>
 */
public final class MessageQueue extends Slab {
    private static final int TAG = MESSAGE_BYTES;
    private static final int LINKS = TAG + Long.BYTES;

    private final Links links = new Links(this, LINKS);
    private final UnsafeBuffer copy = Messages.newBuffer();
    private int first = NONE;

    public MessageQueue() {
        super(LINKS + Long.BYTES, 1024);
    }

    public boolean isEmpty() {
        return first == NONE;
    }

    public void add(DirectBuffer message, int offset, long tag) {
        int record = allocate();
        Messages.copy(message, offset, at(record, 0));
        putLong(record, TAG, tag);
        first = links.append(first, record);
    }

    /** The oldest message's tag. */
    public long peekTag() {
        return getLong(first, TAG);
    }

    /** A copy of the oldest message, valid until the next is asked for. */
    public DirectBuffer peek() {
        Messages.copy(at(first, 0), copy.addressOffset());
        return copy;
    }

    /** Drops the oldest message. */
    public void remove() {
        int record = first;
        first = links.remove(first, record);
        free(record);
    }

    /** As {@link #peek}, then {@link #remove}. */
    public DirectBuffer take() {
        DirectBuffer message = peek();
        remove();
        return message;
    }
}
