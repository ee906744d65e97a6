package dev.interlock.engine.deadlock;

import dev.interlock.engine.codec.MessageDecoder;
import org.jspecify.annotations.Nullable;

/** What one session held and awaited on one resource when a lane listed it. Claims are reused from round to round. */
final class Claim {
    int node;
    int lane;
    long high;
    long low;
    long session;
    int request;
    int heldModes;
    int wantedMode;
    long startedAt;

    /** The first claim on the same resource. */
    Claim first = this;

    /** The next claim on the same resource: holders, then waiters in their order. */
    @Nullable
    Claim next;

    /** Its place in the graph, if it is the session's newest wait. */
    int vertex;

    void set(int node, int lane, MessageDecoder message) {
        this.node = node;
        this.lane = lane;
        high = message.high();
        low = message.low();
        session = message.session();
        request = message.request();
        heldModes = message.modes();
        wantedMode = message.mode();
        startedAt = message.stamp();
        first = this;
        next = null;
        vertex = Digraph.NONE;
    }

    boolean isWait() {
        return wantedMode != 0;
    }

    /** Ties go by node and then by session, which is how session ids sort. */
    boolean isYoungerThan(Claim other) {
        return startedAt != other.startedAt ? startedAt > other.startedAt : session > other.session;
    }
}
