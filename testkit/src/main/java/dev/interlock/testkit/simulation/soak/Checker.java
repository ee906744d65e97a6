package dev.interlock.testkit.simulation.soak;

import dev.interlock.api.InterlockException;
import dev.interlock.api.LockMode;
import org.jspecify.annotations.Nullable;

/** Watches what the sessions do and are told, and holds the cluster to one promise. It never looks inside an engine. */
interface Checker {
    default void onAsked(Call call) {}

    default void onGranted(Call call) {}

    /** The call has ended with a failure, or with none, was refused. */
    default void onFailed(Call call, @Nullable InterlockException failure) {}

    /** The call's request or hold is no more, for whatever reason. */
    default void onGone(Call call) {}

    default void onRead(Call pin, byte[] contents, long version) {}

    default void onWritten(Call pin, byte[] contents) {}

    default void onToken(Client holder, Target target, long token) {}

    default void onBast(Client holder, Target target, LockMode wanted) {}

    /** The sessions have stood still until the cluster had nothing left to do. */
    default void onSettled() {}

    default Violation violation(String what) {
        return new Violation(getClass(), what);
    }
}
