package dev.interlock.stress;

import dev.interlock.engine.core.Request;

/** A session whose first request is outstanding, and which counts how often it is told of a decision. */
final class Waiter implements Request.Listener {
    static final long LEASE = 42;

    final Request request = new Request(1, this);
    final int number = request.begin();
    int notices;

    /** What a lane does to grant the first request. */
    boolean grant() {
        boolean won = request.claim(number);
        if (won) {
            request.grant(1, LEASE);
        }
        return won;
    }

    boolean cancel() {
        return request.end(number, Request.Outcome.CANCELLED);
    }

    @Override
    public void onDecided() {
        notices++;
    }

    @Override
    public boolean offerBast(long high, long low, int wantedModes) {
        return true;
    }
}
