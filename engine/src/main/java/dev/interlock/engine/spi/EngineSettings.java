package dev.interlock.engine.spi;

import java.util.List;

/**
 * What an engine is built from. The node's configuration checks the values and documents them.
 *
 * @param nodeIds every node's id, sorted; a node's place in this list is its index
 * @param nodeId this node's id
 * @param epoch the number of this membership: the same on every node, and greater than any before it
 * @param maxSessions the setting {@code sessions.max}
 * @param maxLocks the setting {@code locks.max}
 * @param cachedLocks the setting {@code locks.cached}; 0 turns cached grants off
 * @param deadlockDelayNs the setting {@code deadlock.delay}
 * @param spinNs the setting {@code spin}
 * @param callerRuns the setting {@code lanes.caller-runs}
 */
public record EngineSettings(
        List<Integer> nodeIds,
        int nodeId,
        int epoch,
        int maxSessions,
        int maxLocks,
        int cachedLocks,
        long deadlockDelayNs,
        long spinNs,
        boolean callerRuns) {

    public EngineSettings {
        nodeIds = List.copyOf(nodeIds);
    }

    /** This node's index. */
    public int self() {
        return nodeIds.indexOf(nodeId);
    }
}
