package dev.interlock.cli.script;

import dev.interlock.api.CancelledException;
import dev.interlock.api.DeadlockException;
import dev.interlock.api.EventHandler;
import dev.interlock.api.InterlockException;
import dev.interlock.api.NodeStoppedException;
import dev.interlock.api.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;

/** Which sessions wait, and how requests have ended in this step. A request's token is its session's letter. */
final class Requests implements EventHandler {
    final SortedSet<Character> waiting = new TreeSet<>();
    final SortedSet<Character> granted = new TreeSet<>();
    final List<DeadlockException> deadlocks = new ArrayList<>();

    void beginStep() {
        granted.clear();
        deadlocks.clear();
    }

    @Override
    public void onGranted(Session session, long token) {
        waiting.remove((char) token);
        granted.add((char) token);
    }

    @Override
    public void onRefused(Session session, long token) {
        waiting.remove((char) token);
    }

    @Override
    public void onFailed(Session session, long token, InterlockException failure) {
        waiting.remove((char) token);
        if (failure instanceof DeadlockException deadlock) {
            deadlocks.add(deadlock);
        } else if (!(failure instanceof CancelledException)) {
            throw failure;
        }
    }

    @Override
    public void onNodeStopped(NodeStoppedException cause) {
        throw cause;
    }
}
