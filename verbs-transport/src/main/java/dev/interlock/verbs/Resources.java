package dev.interlock.verbs;

import java.util.ArrayDeque;
import java.util.Deque;

/** Things to be freed once, newest first: a queue pair must go before the memory and the queues that it uses. */
final class Resources implements AutoCloseable {
    private final Deque<Runnable> releases = new ArrayDeque<>();

    void onClose(Runnable release) {
        releases.push(release);
    }

    boolean isClosed() {
        return releases.isEmpty();
    }

    @Override
    public void close() {
        while (!releases.isEmpty()) {
            releases.pop().run();
        }
    }
}
