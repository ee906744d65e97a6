package dev.interlock.testkit.simulation;

import dev.interlock.engine.spi.EngineSettings;
import java.util.List;
import java.util.stream.IntStream;

/** The settings of a {@link SimulatedCluster}. They start small, so that a cluster is cheap to build. */
public final class Shape {
    private static final int EPOCH = 1;

    final List<Integer> nodeIds;
    int lanes = 1;
    boolean callerRuns = true;
    int maxSessions = 64;
    int maxLocks = 256;
    int cachedLocks = 64;
    int frames = 16;
    int channelCapacity = 64;
    long deadlockDelayNs = 1_000_000;

    private Shape(List<Integer> nodeIds) {
        this.nodeIds = nodeIds.stream().sorted().toList();
    }

    /** Nodes with the ids 1 to {@code nodes}. */
    public static Shape of(int nodes) {
        return of(IntStream.rangeClosed(1, nodes).boxed().toList());
    }

    public static Shape of(List<Integer> nodeIds) {
        return new Shape(nodeIds);
    }

    public Shape lanes(int lanes) {
        this.lanes = lanes;
        return this;
    }

    /** With this off, a call leaves its command in the lane's ring until the lane is next run. */
    public Shape callerRuns(boolean callerRuns) {
        this.callerRuns = callerRuns;
        return this;
    }

    public Shape maxSessions(int maxSessions) {
        this.maxSessions = maxSessions;
        return this;
    }

    public Shape maxLocks(int maxLocks) {
        this.maxLocks = maxLocks;
        return this;
    }

    /** 0 turns delegation and leases off. */
    public Shape cachedLocks(int cachedLocks) {
        this.cachedLocks = cachedLocks;
        return this;
    }

    /** The frames of each lane of each node. */
    public Shape frames(int frames) {
        this.frames = frames;
        return this;
    }

    /** The most messages that a link takes before its receiver has read one. Each link draws a limit up to this. */
    public Shape channelCapacity(int channelCapacity) {
        this.channelCapacity = channelCapacity;
        return this;
    }

    public Shape deadlockDelayNs(long deadlockDelayNs) {
        this.deadlockDelayNs = deadlockDelayNs;
        return this;
    }

    EngineSettings settingsOf(int node) {
        return new EngineSettings(
                nodeIds, nodeIds.get(node), EPOCH, maxSessions, maxLocks, cachedLocks, deadlockDelayNs, 0, callerRuns);
    }

    @Override
    public String toString() {
        return "nodes %s, %d lanes, caller-runs %b, locks.max %d, locks.cached %d, %d frames to a lane"
                .formatted(nodeIds, lanes, callerRuns, maxLocks, cachedLocks, frames);
    }
}
