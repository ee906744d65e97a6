package dev.interlock.testkit.simulation.soak;

import dev.interlock.api.Counter;
import dev.interlock.api.InterlockException;
import dev.interlock.api.LimitExceededException;
import dev.interlock.engine.spi.Channel;
import dev.interlock.shm.Hash;
import dev.interlock.testkit.simulation.Message;
import dev.interlock.testkit.simulation.SimulatedCluster;
import dev.interlock.testkit.simulation.Tap;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** How often one run or many reached each path, and a digest of everything that happened, in order. */
final class Coverage implements Checker, Tap {
    private final Map<String, Long> counts = new HashMap<>();
    private long digest;

    /** How often a {@link Counter} rose, a kind of message arrived, or a class of failure was thrown, by its name. */
    long count(String name) {
        return counts.getOrDefault(name, 0L);
    }

    long digest() {
        return digest;
    }

    void add(Coverage other) {
        other.counts.forEach(this::add);
        digest = Hash.of(digest, other.digest);
    }

    void addCountersOf(SimulatedCluster cluster) {
        for (Counter counter : Counter.values()) {
            add(counter.name(), cluster.count(counter));
        }
        add("FullChannel", cluster.refusedSends());
    }

    @Override
    public boolean passes(Message message) {
        add(message.kind().name(), 1);
        for (int offset = 0; offset < Channel.MESSAGE_BYTES; offset += Long.BYTES) {
            digest = Hash.of(digest, message.bytes().getLong(offset));
        }
        return true;
    }

    @Override
    public void onGranted(Call call) {
        note(call, call.target.isBlock() ? "Pinned" : "Locked");
    }

    @Override
    public void onFailed(Call call, @Nullable InterlockException failure) {
        note(
                call,
                switch (failure) {
                    case null -> "Refused";
                    case LimitExceededException _ -> call.target.isBlock() ? "FullCache" : "FullQuota";
                    default -> failure.getClass().getSimpleName();
                });
    }

    @Override
    public String toString() {
        return new TreeMap<>(counts) + ", digest " + Long.toHexString(digest);
    }

    private void note(Call call, String outcome) {
        add(outcome, 1);
        digest = Hash.of(digest, call.owner.nowNs() ^ outcome.hashCode());
    }

    private void add(String name, long count) {
        counts.merge(name, count, Long::sum);
    }
}
