package dev.interlock.testkit.simulation.soak;

import java.util.List;

/** No two sessions hold conflicting locks, or conflicting pins. */
record Exclusion(LiveCalls live) implements Checker {
    @Override
    public void onGranted(Call call) {
        List<Call> holders = live.holdersAgainst(call);
        if (!holders.isEmpty()) {
            throw violation(call + " while " + holders);
        }
    }
}
