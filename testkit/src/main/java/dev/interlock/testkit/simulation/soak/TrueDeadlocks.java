package dev.interlock.testkit.simulation.soak;

import dev.interlock.api.DeadlockException;
import dev.interlock.api.InterlockException;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** At some moment of its wait, a victim was the youngest in a cycle of hard edges. */
final class TrueDeadlocks implements Checker {
    private final LiveCalls live;
    private final Set<Call> mayBeVictim = new HashSet<>();

    TrueDeadlocks(LiveCalls live) {
        this.live = live;
    }

    /** Only a new wait can close a cycle. */
    @Override
    public void onAsked(Call call) {
        if (call.awaitsLock() && live.isInCycle(call, _ -> true)) {
            for (Call wait : live.where(Call::awaitsLock)) {
                if (live.isInCycle(wait, other -> other.transactionStartNs <= wait.transactionStartNs)) {
                    mayBeVictim.add(wait);
                }
            }
        }
    }

    @Override
    public void onFailed(Call call, @Nullable InterlockException failure) {
        if (failure instanceof DeadlockException && !mayBeVictim.contains(call)) {
            throw violation(call + ", and was never the youngest in a cycle: " + failure.getMessage());
        }
    }
}
