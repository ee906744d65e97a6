package dev.interlock.engine.session;

import dev.interlock.api.InterlockException;
import dev.interlock.engine.core.Request;
import org.jspecify.annotations.Nullable;

/** The session's side of a request that has gone to a lane. Exactly one of the first three is called when it ends. */
interface Operation {
    /** The lane has granted it. This returns a failure if the node has been closed since, and the grant is of no use. */
    @Nullable
    InterlockException onGranted(Request request);

    /** The lane has refused a try, and has forgotten it. It returns the failure that this amounts to, if any. */
    default @Nullable InterlockException onRefused() {
        throw new AssertionError("only a lock request can be a try");
    }

    /** The request has ended some other way, and the lane may not know yet. */
    void withdraw();

    /** What was asked for, to complete "waiting for". */
    String describe();
}
