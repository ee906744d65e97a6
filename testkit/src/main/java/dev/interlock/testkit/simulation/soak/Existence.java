package dev.interlock.testkit.simulation.soak;

import dev.interlock.api.InterlockException;
import dev.interlock.api.NoSuchBlockException;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A block is missing only if no create had completed when the pin began, and is there only once one has begun. */
final class Existence implements Checker {
    private final Set<Target> begun = new HashSet<>();
    private final Set<Target> created = new HashSet<>();
    private final Set<Call> mayMiss = new HashSet<>();

    @Override
    public void onAsked(Call call) {
        if (call.form == Call.Form.CREATE) {
            begun.add(call.target);
        } else if (call.target.isBlock() && !created.contains(call.target)) {
            mayMiss.add(call);
        }
    }

    @Override
    public void onGranted(Call call) {
        if (call.target.isBlock()) {
            if (!begun.contains(call.target)) {
                throw violation(call + ", which nobody has created");
            }
            created.add(call.target);
        }
    }

    @Override
    public void onFailed(Call call, @Nullable InterlockException failure) {
        if (failure instanceof NoSuchBlockException && !mayMiss.contains(call)) {
            throw violation(call + ", and is told that it doesn't exist");
        }
    }
}
