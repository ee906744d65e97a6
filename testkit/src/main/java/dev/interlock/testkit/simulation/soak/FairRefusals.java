package dev.interlock.testkit.simulation.soak;

import dev.interlock.api.InterlockException;
import dev.interlock.api.LockWhilePinnedException;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A try is refused only if some conflicting hold or request overlapped it. */
final class FairRefusals implements Checker {
    private final LiveCalls live;
    private final Set<Call> overlapped = new HashSet<>();

    FairRefusals(LiveCalls live) {
        this.live = live;
    }

    @Override
    public void onAsked(Call call) {
        for (Call rival : live.rivalsOf(call)) {
            overlapped.add(call);
            overlapped.add(rival);
        }
    }

    @Override
    public void onFailed(Call call, @Nullable InterlockException failure) {
        if ((failure == null || failure instanceof LockWhilePinnedException) && !overlapped.contains(call)) {
            throw violation(call + ", and is refused though nothing was in its way");
        }
    }

    @Override
    public void onGone(Call call) {
        overlapped.remove(call);
    }
}
