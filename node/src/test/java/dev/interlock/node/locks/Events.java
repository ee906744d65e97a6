package dev.interlock.node.locks;

import static dev.interlock.node.TestCluster.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.interlock.api.EventHandler;
import dev.interlock.api.EventQueue;
import dev.interlock.api.InterlockException;
import dev.interlock.api.LockMode;
import dev.interlock.api.Node;
import dev.interlock.api.NodeStoppedException;
import dev.interlock.api.Resource;
import dev.interlock.api.Session;
import java.util.ArrayList;
import java.util.List;

/** Polls one queue, and keeps its events as text. */
final class Events implements EventHandler {
    final EventQueue queue;

    private final List<String> seen = new ArrayList<>();

    Events(Node node) {
        queue = node.newEventQueue();
    }

    /** Waits for at least {@code count} events, and returns all that have come since the last call. */
    List<String> take(int count) {
        while (seen.size() < count) {
            assertThat(queue.poll(this, PATIENCE.toNanos()))
                    .as("events in time")
                    .isPositive();
        }
        List<String> taken = List.copyOf(seen);
        seen.clear();
        return taken;
    }

    @Override
    public void onGranted(Session session, long token) {
        seen.add("granted " + token);
    }

    @Override
    public void onRefused(Session session, long token) {
        seen.add("refused " + token);
    }

    @Override
    public void onFailed(Session session, long token, InterlockException failure) {
        seen.add(failure.getClass().getSimpleName() + " " + token);
    }

    @Override
    public void onBlocking(Session session, Resource resource, LockMode wanted) {
        seen.add("blocking " + wanted + " on " + resource);
    }

    @Override
    public void onNodeStopped(NodeStoppedException cause) {
        seen.add("stopped");
    }
}
