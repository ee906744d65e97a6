package dev.interlock.bench;

import dev.interlock.node.Config;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The cases, and the cluster that each needs. */
public enum CaseName {
    LOCK_REMOTE,
    BLOCK_2WAY,
    LOCK_CACHED,
    LOCK_CACHED_MILLION,
    LOCK_HANDOFF,
    LOCK_PIPELINED,
    DEADLOCK,
    IDLE_WAITS;

    private static final int MILLION = 1 << 20;

    /** The cases that time an operation. */
    public static List<CaseName> defaults() {
        return Arrays.stream(values()).filter(name -> name != IDLE_WAITS).toList();
    }

    Case create(Rig rig) {
        return switch (this) {
            case LOCK_REMOTE -> new LockRemote(rig);
            case BLOCK_2WAY -> new Block2Way(rig);
            case LOCK_CACHED -> new LockCached(rig, LockCached.BATCH);
            case LOCK_CACHED_MILLION -> new LockCached(rig, MILLION);
            case LOCK_HANDOFF -> new LockHandoff(rig);
            case LOCK_PIPELINED -> new LockPipelined(rig);
            case DEADLOCK -> new Deadlock(rig);
            case IDLE_WAITS -> new IdleWaits(rig);
        };
    }

    int nodes() {
        return this == DEADLOCK ? Deadlock.NODES : 2;
    }

    /** Whether each node is pinned and spins. The other cases show the default settings, with threads that sleep. */
    boolean hasCoreForEachNode() {
        return this != DEADLOCK && this != IDLE_WAITS;
    }

    void adjust(Config.Builder settings) {
        if (this == LOCK_CACHED_MILLION) {
            settings.maxLocks(2 * MILLION).cachedLocks(2 * MILLION);
        }
    }

    /** The name as the command line and the reports spell it. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
