package dev.interlock.engine.deadlock;

import org.agrona.collections.IntArrayList;

/** A directed graph of numbered vertices, which is cleared and refilled without garbage. */
final class Digraph {
    /** No vertex, or no edge. */
    static final int NONE = -1;

    private final IntArrayList firstEdges = new IntArrayList();
    private final IntArrayList nextEdges = new IntArrayList();
    private final IntArrayList targets = new IntArrayList();

    void clear() {
        firstEdges.clear();
        nextEdges.clear();
        targets.clear();
    }

    int addVertex() {
        firstEdges.addInt(NONE);
        return firstEdges.size() - 1;
    }

    /** Adds an edge, unless either end is {@link #NONE}. */
    void addEdge(int from, int to) {
        if (from != NONE && to != NONE) {
            nextEdges.addInt(firstEdges.setInt(from, targets.size()));
            targets.addInt(to);
        }
    }

    int vertices() {
        return firstEdges.size();
    }

    int firstEdge(int vertex) {
        return firstEdges.getInt(vertex);
    }

    int nextEdge(int edge) {
        return nextEdges.getInt(edge);
    }

    int target(int edge) {
        return targets.getInt(edge);
    }
}
