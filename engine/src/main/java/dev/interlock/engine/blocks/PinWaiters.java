package dev.interlock.engine.blocks;

import dev.interlock.engine.codec.MessageDecoder;
import dev.interlock.shm.Links;
import dev.interlock.shm.Slab;

/**
 * The sessions that wait for pins, in a queue for each buffer.
 *
 * <pre>
 *  0 session | 8 request number | 12 buffer | 16 links of the buffer's queue | 24 links of those that need a frame
 *  32 access | 33 flags | 34 fetched for | 35 the fetch's hops
 * </pre>
 */
final class PinWaiters extends Slab {
    private static final int SESSION = 0;
    private static final int REQUEST = 8;
    private static final int BUFFER = 12;
    private static final int ACCESS = 32;
    private static final int FLAGS = 33;
    private static final int FETCHED_FOR = 34;
    private static final int HOPS = 35;

    private final Links queue = new Links(this, 16);
    private final Links starved = new Links(this, 24);
    private final Buffers buffers;
    private int firstStarved = NONE;

    PinWaiters(Buffers buffers, int sessions) {
        super(40, sessions);
        this.buffers = buffers;
    }

    void add(int buffer, MessageDecoder pin) {
        int waiter = allocate();
        putLong(waiter, SESSION, pin.session());
        putInt(waiter, REQUEST, pin.request());
        putInt(waiter, BUFFER, buffer);
        putByte(waiter, ACCESS, pin.mode());
        putByte(waiter, FLAGS, pin.flags());
        buffers.firstWaiter(buffer, queue.append(buffers.firstWaiter(buffer), waiter));
    }

    void remove(int waiter) {
        int buffer = buffer(waiter);
        starved(waiter, false);
        buffers.firstWaiter(buffer, queue.remove(buffers.firstWaiter(buffer), waiter));
        free(waiter);
    }

    int find(int buffer, long session) {
        int waiter = buffers.firstWaiter(buffer);
        while (waiter != NONE && session(waiter) != session) {
            waiter = queue.next(waiter);
        }
        return waiter;
    }

    /** The waiter that has needed a frame for longest, or {@link #NONE}. */
    int firstStarved() {
        return firstStarved;
    }

    void starved(int waiter, boolean needsFrame) {
        if (needsFrame != starved.isLinked(waiter)) {
            firstStarved = needsFrame ? starved.append(firstStarved, waiter) : starved.remove(firstStarved, waiter);
        }
    }

    long session(int waiter) {
        return getLong(waiter, SESSION);
    }

    int request(int waiter) {
        return getInt(waiter, REQUEST);
    }

    int buffer(int waiter) {
        return getInt(waiter, BUFFER);
    }

    int access(int waiter) {
        return getByte(waiter, ACCESS);
    }

    int flags(int waiter) {
        return getByte(waiter, FLAGS);
    }

    /** Whether the buffer's fetch was sent on this waiter's behalf, and so after its call began. */
    boolean isFetchedFor(int waiter) {
        return waiter != NONE && getByte(waiter, FETCHED_FOR) != 0;
    }

    void markFetchedFor(int waiter) {
        putByte(waiter, FETCHED_FOR, 1);
    }

    /** The longest chain of messages that the waiter has waited for: 0, 2 or 3. */
    int hops(int waiter) {
        return getByte(waiter, HOPS);
    }

    void noteHops(int waiter, int hops) {
        putByte(waiter, HOPS, Math.max(hops, hops(waiter)));
    }
}
