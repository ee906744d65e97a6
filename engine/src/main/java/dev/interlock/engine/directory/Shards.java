package dev.interlock.engine.directory;

import dev.interlock.api.Resource;
import dev.interlock.shm.Hash;
import java.util.concurrent.atomic.AtomicIntegerArray;

/** Which node masters a key, and which lane serves it. Nodes are named by their index in the sorted list of ids. */
public final class Shards {
    /** The number of shards. */
    public static final int COUNT = 4096;

    /** The bits that a node's index needs. */
    public static final int NODE_BITS = 6;

    private static final long SUB_ID = 0xFFFF_0000L;

    private final AtomicIntegerArray master = new AtomicIntegerArray(COUNT);
    private final int self;
    private final int nodes;
    private final int lanes;

    public Shards(int self, int nodes, int lanes) {
        this.self = self;
        this.nodes = nodes;
        this.lanes = lanes;
        for (int shard = 0; shard < COUNT; shard++) {
            master.set(shard, shard % nodes);
        }
    }

    public int masterOf(Resource resource) {
        if (resource.isNodeLocal()) {
            return self;
        }
        return resource.isTransaction() ? TransactionIds.owner(resource.high()) % nodes : master.get(shardOf(resource));
    }

    public int masterOf(long file, long block) {
        return master.get(shardOf(file, block));
    }

    public int laneOf(Resource resource) {
        return lanes == 1 ? 0 : laneOf(shardOf(resource));
    }

    public int laneOf(long file, long block) {
        return lanes == 1 ? 0 : laneOf(shardOf(file, block));
    }

    /** A lane is a range of shards, so that each lane has some of every master's. */
    private int laneOf(int shard) {
        return shard * lanes / COUNT;
    }

    private static int shardOf(Resource resource) {
        return shardOf(resource.high(), resource.low() & ~SUB_ID);
    }

    private static int shardOf(long high, long low) {
        return ((int) Hash.of(high, low)) & (COUNT - 1);
    }
}
