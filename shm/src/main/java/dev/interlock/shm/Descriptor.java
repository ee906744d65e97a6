package dev.interlock.shm;

import dev.interlock.ffm.libc.LibC;
import java.util.concurrent.atomic.AtomicInteger;

/** A file descriptor that is given back only when its last user has left, so that no call can reach a reused number. */
final class Descriptor {
    private static final int CLOSED = Integer.MIN_VALUE;

    private final int number;
    private final AtomicInteger users = new AtomicInteger();

    Descriptor(int number) {
        this.number = number;
    }

    int number() {
        return number;
    }

    /** Keeps the number valid until {@link #leave}, unless it is closed already. */
    boolean enter() {
        for (int seen = users.get(); seen >= 0; seen = users.get()) {
            if (users.compareAndSet(seen, seen + 1)) {
                return true;
            }
        }
        return false;
    }

    void leave() {
        if (users.decrementAndGet() == CLOSED) {
            LibC.close(number);
        }
    }

    boolean isClosed() {
        return users.get() < 0;
    }

    void close() {
        close(() -> {});
    }

    /** Turns new users away, then lets {@code evict} hurry those who are blocked in a call. */
    void close(Runnable evict) {
        if (enter()) {
            users.getAndUpdate(seen -> seen | CLOSED);
            evict.run();
            leave();
        }
    }
}
