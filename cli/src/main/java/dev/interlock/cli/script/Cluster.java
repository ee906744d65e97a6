package dev.interlock.cli.script;

import dev.interlock.api.Counter;
import dev.interlock.api.EventHandler;
import dev.interlock.api.EventQueue;
import dev.interlock.api.Node;
import dev.interlock.api.Session;
import java.util.List;

/** All the nodes of a cluster, real or simulated, as one thread drives them. */
final class Cluster {
    private final List<? extends Node> nodes;
    private final List<EventQueue> queues;
    private final Runnable advance;

    /** @param advance lets the nodes work: a yield if they have threads, or a run of the simulator */
    Cluster(List<? extends Node> nodes, Runnable advance) {
        this.nodes = nodes;
        this.advance = advance;
        queues = nodes.stream().map(Node::newEventQueue).toList();
    }

    /** Opens a session on the node whose turn it is. */
    Session deal(int turn) {
        int index = turn % nodes.size();
        return nodes.get(index).openSession(queues.get(index));
    }

    /** Hands out events until nothing more can happen without a new call. */
    void settle(EventHandler handler) {
        while (true) {
            boolean quiet = isQuiet();
            if (poll(handler) == 0) {
                if (quiet) {
                    return;
                }
                advance.run();
            }
        }
    }

    long count(Counter counter) {
        return nodes.stream().mapToLong(node -> node.count(counter)).sum();
    }

    private int poll(EventHandler handler) {
        return queues.stream().mapToInt(queue -> queue.poll(handler)).sum();
    }

    /** Both counts only grow, and a message is sent before it is received: so none was on its way in between. */
    private boolean isQuiet() {
        long received = count(Counter.MESSAGES_RECEIVED);
        return nodes.stream().allMatch(Node::isIdle) && count(Counter.MESSAGES_SENT) == received;
    }
}
