package dev.interlock.engine.deadlock;

import dev.interlock.engine.codec.MessageDecoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A copy of every queue in the cluster. Each lane lists its own at a different moment, so the whole may never have been. */
final class Snapshot {
    private final int lanes;
    private final List<Claim> claims = new ArrayList<>();
    private final @Nullable Claim[] lastOfLane;
    private int size;

    Snapshot(int nodes, int lanes) {
        this.lanes = lanes;
        lastOfLane = new Claim[nodes * lanes];
    }

    void clear() {
        size = 0;
        Arrays.fill(lastOfLane, null);
    }

    void add(int node, int lane, MessageDecoder message) {
        if (size == claims.size()) {
            claims.add(new Claim());
        }
        Claim claim = claims.get(size++);
        claim.set(node, lane, message);
        Claim last = lastOfLane[node * lanes + lane];
        if (last != null && last.high == claim.high && last.low == claim.low) {
            last.next = claim;
            claim.first = last.first;
        }
        lastOfLane[node * lanes + lane] = claim;
    }

    int size() {
        return size;
    }

    Claim get(int index) {
        return claims.get(index);
    }
}
