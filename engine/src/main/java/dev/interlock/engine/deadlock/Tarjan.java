package dev.interlock.engine.deadlock;

import static dev.interlock.engine.deadlock.Digraph.NONE;

import org.agrona.collections.IntArrayList;

/**
 * Finds a graph's strongly connected components with no recursion, so a chain of any length fits. An edge never leads
 * to a component with a higher number.
 */
final class Tarjan {
    private final Digraph graph;
    private final IntArrayList order = new IntArrayList();
    private final IntArrayList lowest = new IntArrayList();
    private final IntArrayList component = new IntArrayList();
    private final IntArrayList nextEdge = new IntArrayList();
    private final IntArrayList path = new IntArrayList();
    private final IntArrayList unassigned = new IntArrayList();
    private int visited;
    private int components;

    Tarjan(Digraph graph) {
        this.graph = graph;
    }

    void run() {
        reset(order);
        reset(lowest);
        reset(component);
        reset(nextEdge);
        visited = 0;
        components = 0;
        for (int root = 0; root < graph.vertices(); root++) {
            if (order.getInt(root) == NONE) {
                enter(root);
                while (!path.isEmpty()) {
                    step(path.getInt(path.size() - 1));
                }
            }
        }
    }

    int components() {
        return components;
    }

    int componentOf(int vertex) {
        return component.getInt(vertex);
    }

    private void step(int vertex) {
        int edge = nextEdge.getInt(vertex);
        if (edge == NONE) {
            leave(vertex);
            return;
        }
        int target = graph.target(edge);
        if (order.getInt(target) == NONE) {
            // The edge is looked at again once the target is finished.
            enter(target);
            return;
        }
        if (component.getInt(target) == NONE) {
            lowest.setInt(vertex, Math.min(lowest.getInt(vertex), lowest.getInt(target)));
        }
        nextEdge.setInt(vertex, graph.nextEdge(edge));
    }

    private void enter(int vertex) {
        order.setInt(vertex, visited);
        lowest.setInt(vertex, visited++);
        nextEdge.setInt(vertex, graph.firstEdge(vertex));
        path.pushInt(vertex);
        unassigned.pushInt(vertex);
    }

    private void leave(int vertex) {
        path.popInt();
        if (lowest.getInt(vertex) == order.getInt(vertex)) {
            int member;
            do {
                member = unassigned.popInt();
                component.setInt(member, components);
            } while (member != vertex);
            components++;
        }
    }

    private void reset(IntArrayList byVertex) {
        byVertex.clear();
        for (int vertex = 0; vertex < graph.vertices(); vertex++) {
            byVertex.addInt(NONE);
        }
    }
}
