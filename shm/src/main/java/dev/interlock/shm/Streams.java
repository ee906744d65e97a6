package dev.interlock.shm;

import java.util.Objects;

/**
 * The sockets in a {@link Poller} that carry data, with ids from 0 to 63. They sit in an epoll set of their own, so
 * muting them all, or finding those with input, is one system call however many there are.
 *
 * <p>Several threads may add and remove at once while the set is not yet in use; after that, one uses it at a time.
 */
public final class Streams {
    private final Epoll epoll;
    private final Watch gate;
    private long members;
    private long unmuted;

    Streams(Epoll epoll, Watch gate) {
        this.epoll = epoll;
        this.gate = gate;
        gate.mute();
    }

    /** Adds a socket, muted. */
    public synchronized void add(int descriptor, int id) {
        epoll.add(descriptor, Objects.checkIndex(id, Long.SIZE));
        members |= 1L << id;
    }

    /** Takes a socket out, and leaves it open. */
    public synchronized void remove(int descriptor, int id) {
        mute(id);
        members &= ~(1L << id);
        epoll.remove(descriptor);
    }

    /** Lets a socket's input come without ending a sleep. It takes effect once all are muted. */
    public void mute(int id) {
        unmuted &= ~(1L << id);
        if (unmuted == 0) {
            gate.mute();
        }
    }

    /** Lets a socket's input end a sleep, even input that came earlier. */
    public void unmute(int id) {
        unmuted |= 1L << id;
        gate.unmute();
    }

    /**
     * A bit for each id whose socket need not be read now, since it has neither input nor an error. Bits of other ids
     * are clear. A lone socket is never reported, because reading it is as cheap as asking.
     */
    public long quiet() {
        if (Long.bitCount(members) < 2) {
            return 0;
        }
        long quiet = members;
        for (int index = epoll.await(0) - 1; index >= 0; index--) {
            quiet &= ~(1L << epoll.readyId(index));
        }
        return quiet;
    }

    void close() {
        gate.close();
        epoll.close();
    }
}
