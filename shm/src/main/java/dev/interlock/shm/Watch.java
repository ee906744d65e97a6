package dev.interlock.shm;

/** One descriptor in a {@link Poller}. One thread uses it at a time, and that need not be the one that sleeps. */
public final class Watch implements AutoCloseable {
    private final Epoll epoll;
    private final int descriptor;
    private final int id;
    private boolean muted;
    private boolean closed;
    private volatile boolean fired;

    Watch(Epoll epoll, int descriptor, int id) {
        this.epoll = epoll;
        this.descriptor = descriptor;
        this.id = id;
    }

    /** Lets input come without ending a sleep, though an error still does. One system call, if it was unmuted. */
    public void mute() {
        setMuted(true);
    }

    /** Lets input end a sleep, even input that came earlier. One system call, if it was muted. */
    public void unmute() {
        setMuted(false);
    }

    /** Whether a sleep has found the descriptor ready since this last returned true. It makes no system call. */
    public boolean takeFired() {
        if (!fired) {
            return false;
        }
        // A firing that this overwrites is not lost, since the caller reads the descriptor next.
        fired = false;
        return true;
    }

    /** Stops watching, and leaves the descriptor open. */
    @Override
    public void close() {
        if (!closed) {
            closed = true;
            epoll.remove(descriptor);
        }
    }

    void fire() {
        fired = true;
    }

    private void setMuted(boolean wanted) {
        if (muted != wanted && !closed) {
            muted = wanted;
            epoll.reportInput(descriptor, id, !wanted);
        }
    }
}
