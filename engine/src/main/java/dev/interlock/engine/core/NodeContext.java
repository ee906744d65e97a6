package dev.interlock.engine.core;

import dev.interlock.engine.directory.Shards;
import dev.interlock.engine.spi.EngineSettings;
import dev.interlock.engine.spi.FramePool;
import org.agrona.concurrent.EpochNanoClock;

/** What all of a node's lanes and sessions share. */
public record NodeContext(
        EngineSettings settings,
        int self,
        int lanes,
        EpochNanoClock clock,
        FramePool frames,
        Shards shards,
        Scn scn,
        Requests requests,
        Lifecycle lifecycle) {

    /** The index of the node whose LMD acts: the lowest member. */
    public static final int LMD_NODE = 0;

    public static NodeContext of(EngineSettings settings, int lanes, EpochNanoClock clock, FramePool frames) {
        return new NodeContext(
                settings,
                settings.self(),
                lanes,
                clock,
                frames,
                new Shards(settings.self(), settings.nodeIds().size(), lanes),
                new Scn(settings.epoch()),
                new Requests(settings.maxSessions()),
                new Lifecycle(settings.nodeIds(), settings.nodeId()));
    }

    public int nodes() {
        return settings.nodeIds().size();
    }

    public String describe(long session) {
        return SessionIds.describe(session, settings.nodeIds());
    }
}
