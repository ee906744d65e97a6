package dev.interlock.testkit.simulation.soak;

import dev.interlock.api.CancelledException;
import dev.interlock.api.DeadlockException;
import dev.interlock.api.InterlockException;
import dev.interlock.api.LimitExceededException;
import dev.interlock.api.LockWhilePinnedException;
import dev.interlock.api.NoSuchBlockException;
import dev.interlock.api.TimedOutException;
import org.jspecify.annotations.Nullable;

/** A call ends only in a way that its form, its time-out, a cancel or the cluster's limits account for. */
record DueOutcomes(Plan plan) implements Checker {
    @Override
    public void onGranted(Call call) {
        if (call.isCancelled) {
            throw violation(call + ", though its cancel succeeded");
        }
    }

    @Override
    public void onFailed(Call call, @Nullable InterlockException failure) {
        boolean due = switch (failure) {
            case null -> call.form == Call.Form.TRY;
            case LockWhilePinnedException _ -> call.form == Call.Form.TRY && call.owner.hasPins();
            case TimedOutException _ -> call.owner.nowNs() - call.askedNs >= call.timeoutNs;
            case LimitExceededException _ -> call.target.isBlock() ? plan.hasFewFrames : plan.hasFewLocks;
            case DeadlockException _, NoSuchBlockException _, CancelledException _ -> true;
            default -> false;
        };
        if (!due || call.isCancelled != (failure instanceof CancelledException)) {
            throw violation(call + ", and ends with " + (failure == null ? "a refusal" : failure));
        }
    }
}
