package dev.interlock.engine.deadlock;

import static dev.interlock.engine.deadlock.Digraph.NONE;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import org.agrona.collections.IntArrayList;

/** Finds one cycle in each tangle of a snapshot, and what would undo it. With no cycle, it makes no garbage. */
final class CycleFinder {
    private final WaitGraph graph = new WaitGraph();
    private final Tarjan tangles = new Tarjan(graph.all);
    private final Tarjan hardTangles = new Tarjan(graph.hard);
    private final IntArrayList waitsInTangle = new IntArrayList();

    List<Cycle> find(Snapshot snapshot) {
        graph.build(snapshot);
        tangles.run();
        if (!hasTangle()) {
            return List.of();
        }
        hardTangles.run();
        List<Cycle> cycles = new ArrayList<>();
        for (List<Claim> tangle : group(graph.waits(), tangles)) {
            Collection<List<Claim>> deadlocks = group(tangle, hardTangles);
            for (List<Claim> deadlock : deadlocks) {
                cycles.add(new Cycle(cycleThrough(youngest(deadlock), graph.hard, hardTangles), List.of()));
            }
            if (deadlocks.isEmpty()) {
                cycles.add(new Cycle(cycleThrough(youngest(tangle), graph.all, tangles), reorderedQueues(tangle)));
            }
        }
        return cycles;
    }

    private boolean hasTangle() {
        waitsInTangle.clear();
        while (waitsInTangle.size() < tangles.components()) {
            waitsInTangle.addInt(0);
        }
        for (int vertex = 0; vertex < graph.waits().size(); vertex++) {
            if (waitsInTangle.setInt(tangles.componentOf(vertex), 1) == 1) {
                return true;
            }
        }
        return false;
    }

    /** The components that have two waits or more. */
    private static Collection<List<Claim>> group(List<Claim> waits, Tarjan components) {
        Map<Integer, List<Claim>> groups = waits.stream()
                .collect(Collectors.groupingBy(
                        wait -> components.componentOf(wait.vertex), TreeMap::new, Collectors.toList()));
        groups.values().removeIf(group -> group.size() < 2);
        return groups.values();
    }

    private static Claim youngest(List<Claim> waits) {
        return waits.stream().reduce((a, b) -> a.isYoungerThan(b) ? a : b).orElseThrow();
    }

    /** Goes to the nearest other wait, and from there the shortest way back. */
    private List<Claim> cycleThrough(Claim start, Digraph edges, Tarjan components) {
        IntPredicate isWait = vertex -> vertex < graph.waits().size();
        int second = path(start.vertex, isWait, edges, components).getLast();
        Deque<Integer> back = path(second, vertex -> vertex == start.vertex, edges, components);
        back.addFirst(back.removeLast());
        return back.stream().filter(isWait::test).map(graph.waits()::get).toList();
    }

    /** The shortest path, within a component, to another vertex that is a goal. It includes both ends. */
    private static Deque<Integer> path(int start, IntPredicate isGoal, Digraph edges, Tarjan components) {
        Map<Integer, Integer> cameFrom = new HashMap<>(Map.of(start, NONE));
        Deque<Integer> frontier = new ArrayDeque<>();
        int vertex = start;
        while (vertex == start || !isGoal.test(vertex)) {
            for (int edge = edges.firstEdge(vertex); edge != NONE; edge = edges.nextEdge(edge)) {
                int target = edges.target(edge);
                if (components.componentOf(target) == components.componentOf(start)
                        && cameFrom.putIfAbsent(target, vertex) == null) {
                    frontier.add(target);
                }
            }
            vertex = frontier.remove();
        }
        Deque<Integer> path = new ArrayDeque<>();
        for (; vertex != NONE; vertex = cameFrom.getOrDefault(vertex, NONE)) {
            path.addFirst(vertex);
        }
        return path;
    }

    /**
     * Sorts each queue that has two of a tangle's waits by one order of all the waits. It keeps the direction of every
     * edge between tangles, and within one follows the hard edges, so no cycle is left and none is made.
     */
    private List<List<Claim>> reorderedQueues(List<Claim> tangle) {
        Comparator<Claim> order = Comparator.<Claim>comparingInt(wait -> tangles.componentOf(wait.vertex))
                .thenComparingInt(wait -> hardTangles.componentOf(wait.vertex));
        Map<Claim, Long> waitsInQueue =
                tangle.stream().collect(Collectors.groupingBy(wait -> wait.first, Collectors.counting()));
        return tangle.stream()
                .map(wait -> wait.first)
                .distinct()
                .filter(first -> waitsInQueue.getOrDefault(first, 0L) > 1)
                .map(first -> waitsFrom(first).stream().sorted(order).toList())
                .toList();
    }

    private static List<Claim> waitsFrom(Claim first) {
        List<Claim> waits = new ArrayList<>();
        for (Claim claim = first; claim != null; claim = claim.next) {
            if (claim.vertex != NONE) {
                waits.add(claim);
            }
        }
        return waits;
    }
}
