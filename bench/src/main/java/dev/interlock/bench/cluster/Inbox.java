package dev.interlock.bench.cluster;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What the node processes have said. When one fails the rest follow, so it picks the failure that was the cause. */
final class Inbox {
    private static final long WAIT_FOR_CAUSE_NS = TimeUnit.SECONDS.toNanos(2);
    private static final int STATUS_AFTER_CTRL_C = 130;

    private final Map<Integer, Queue<String>> messages = new HashMap<>();
    private final Map<Integer, List<String>> logs = new HashMap<>();
    private @Nullable String cause;
    private @Nullable String symptom;
    private boolean closed;

    synchronized void onLine(int nodeId, String line) {
        if (Line.MESSAGE.matches(line)) {
            messagesOf(nodeId).add(line);
        } else if (Line.LOG.matches(line)) {
            logs.computeIfAbsent(nodeId, _ -> new ArrayList<>()).add(Line.LOG.parse(line, String.class));
        } else if (Line.FAILURE.matches(line)) {
            cause = first(cause, "node " + nodeId + ": " + Line.FAILURE.parse(line, String.class));
        } else if (Line.STOPPED.matches(line)) {
            symptom = first(symptom, "node " + nodeId + ": " + Line.STOPPED.parse(line, String.class));
        } else {
            // The JVM's own output, such as a profiler's.
            System.err.println(line);
        }
        notifyAll();
    }

    synchronized void onExit(int nodeId, int status) {
        String exit = "node " + nodeId + "'s process ended with status " + status;
        // Ctrl-C reaches the nodes too, and maybe first.
        if (status == STATUS_AFTER_CTRL_C) {
            symptom = first(symptom, exit);
        } else {
            cause = first(cause, exit);
        }
        notifyAll();
    }

    /** From now on nothing counts as a failure, since the processes are being ended. */
    synchronized void close() {
        closed = true;
    }

    synchronized <T> T take(int nodeId, Class<T> type) throws InterruptedException {
        Queue<String> queue = messagesOf(nodeId);
        while (queue.isEmpty() && cause == null && symptom == null) {
            wait();
        }
        if (!queue.isEmpty()) {
            return Line.MESSAGE.parse(queue.remove(), type);
        }
        long deadlineNs = System.nanoTime() + WAIT_FOR_CAUSE_NS;
        while (cause == null && deadlineNs - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadlineNs - System.nanoTime());
        }
        while (closed) {
            // Only the JVM's shutdown closes an inbox that is being read, and that needs no message.
            wait();
        }
        throw new IllegalStateException(cause != null ? cause : symptom);
    }

    synchronized List<String> log(int nodeId) {
        return List.copyOf(logs.getOrDefault(nodeId, List.of()));
    }

    private Queue<String> messagesOf(int nodeId) {
        return messages.computeIfAbsent(nodeId, _ -> new ArrayDeque<>());
    }

    private static String first(@Nullable String earlier, String later) {
        return earlier != null ? earlier : later;
    }
}
