package dev.interlock.testkit.simulation.soak;

import dev.interlock.api.LockMode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A fencing token is greater than every token of every earlier conflicting holder. */
final class RisingTokens implements Checker {
    private record Held(Target target, LockMode mode) {}

    private final LiveCalls live;
    private final Map<Held, Long> greatest = new HashMap<>();

    RisingTokens(LiveCalls live) {
        this.live = live;
    }

    @Override
    public void onToken(Client holder, Target target, long token) {
        List<Call> holds = live.where(call -> call.owner.equals(holder) && call.target.equals(target));
        for (Call hold : holds) {
            for (LockMode mode : LockMode.values()) {
                long earlier = greatest.getOrDefault(new Held(target, mode), 0L);
                if (mode.conflictsWith(hold.mode) && earlier >= token) {
                    throw violation(hold + " with token " + token + ", after " + mode + " had " + earlier);
                }
            }
        }
        holds.forEach(hold -> greatest.merge(new Held(target, hold.mode), token, Math::max));
    }
}
