package dev.interlock.engine.deadlock;

import static dev.interlock.engine.deadlock.Digraph.NONE;

import dev.interlock.engine.locks.Modes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.agrona.collections.Long2ObjectHashMap;

/**
 * Who waits for whom. A waiter has a hard edge to each holder, and a soft edge to each waiter ahead, that it conflicts
 * with.
 *
 * <p>The first vertices are the waits. The rest are junctions, one for a resource's holders of a mode and one for the
 * waiters for a mode up to some place, so that a queue of n has O(n) edges and not n². A junction can lead a holder that
 * waits back to itself, so only a component with two waits or more has a cycle.
 */
final class WaitGraph {
    final Digraph all = new Digraph();
    final Digraph hard = new Digraph();

    private final Long2ObjectHashMap<Claim> waitOfSession = new Long2ObjectHashMap<>();
    private final List<Claim> waits = new ArrayList<>();
    private final int[] holdersOf = new int[Modes.COUNT + 1];
    private final int[] waitersFor = new int[Modes.COUNT + 1];

    void build(Snapshot snapshot) {
        all.clear();
        hard.clear();
        waits.clear();
        waitOfSession.clear();
        for (int i = 0; i < snapshot.size(); i++) {
            noteIfNewestWait(snapshot.get(i));
        }
        for (int i = 0; i < snapshot.size(); i++) {
            Claim claim = snapshot.get(i);
            if (claim.equals(waitOfSession.get(claim.session))) {
                claim.vertex = addVertex();
                waits.add(claim);
            }
        }
        for (int i = 0; i < snapshot.size(); i++) {
            Claim claim = snapshot.get(i);
            if (claim.equals(claim.first)) {
                addHolders(claim);
                addWaiters(claim);
            }
        }
    }

    /** The waits, by vertex. */
    List<Claim> waits() {
        return waits;
    }

    /** A session may show twice, if it moved on to another request between two lanes' lists. */
    private void noteIfNewestWait(Claim claim) {
        Claim known = waitOfSession.get(claim.session);
        if (claim.isWait() && (known == null || claim.request - known.request > 0)) {
            waitOfSession.put(claim.session, claim);
        }
    }

    private void addHolders(Claim first) {
        Arrays.fill(holdersOf, NONE);
        for (Claim claim = first; claim != null; claim = claim.next) {
            Claim wait = waitOfSession.get(claim.session);
            if (wait != null) {
                for (int rest = claim.heldModes; rest != 0; rest &= rest - 1) {
                    int mode = Modes.first(rest);
                    holdersOf[mode] = holdersOf[mode] == NONE ? addVertex() : holdersOf[mode];
                    addHardEdge(holdersOf[mode], wait.vertex);
                }
            }
        }
    }

    private void addWaiters(Claim first) {
        Arrays.fill(waitersFor, NONE);
        for (Claim claim = first; claim != null; claim = claim.next) {
            if (claim.vertex != NONE) {
                for (int rest = Modes.conflicts(Modes.bit(claim.wantedMode)); rest != 0; rest &= rest - 1) {
                    addHardEdge(claim.vertex, holdersOf[Modes.first(rest)]);
                    all.addEdge(claim.vertex, waitersFor[Modes.first(rest)]);
                }
                int junction = addVertex();
                all.addEdge(junction, claim.vertex);
                all.addEdge(junction, waitersFor[claim.wantedMode]);
                waitersFor[claim.wantedMode] = junction;
            }
        }
    }

    private int addVertex() {
        hard.addVertex();
        return all.addVertex();
    }

    private void addHardEdge(int from, int to) {
        all.addEdge(from, to);
        hard.addEdge(from, to);
    }
}
