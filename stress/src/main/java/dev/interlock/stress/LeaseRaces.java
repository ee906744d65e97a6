package dev.interlock.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZZ_Result;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** A hit against a recall: the session and the lane must agree on whether the lock is held. */
public final class LeaseRaces {
    private LeaseRaces() {}

    /** Results: the session took the lock; the lane found it held. */
    @JCStressTest
    @State
    @Outcome(id = "true, true", expect = ACCEPTABLE, desc = "The lane learns of the hit.")
    @Outcome(id = "false, false", expect = ACCEPTABLE, desc = "The session misses.")
    public static class TakeAgainstRevoke {
        private final Lease lease = Lease.beforeRace(false);

        @Actor
        public void session(ZZ_Result result) {
            result.r1 = lease.take();
        }

        @Actor
        public void lane(ZZ_Result result) {
            result.r2 = lease.revoke();
        }
    }

    /** Results: the session released through the word; the lane found it held; the next holder saw its write. */
    @JCStressTest
    @State
    @Outcome(id = "true, false, true", expect = ACCEPTABLE, desc = "The lock is free, and the write is visible.")
    @Outcome(id = "false, true, false", expect = ACCEPTABLE, desc = "The session must release through the lane.")
    public static class ReleaseAgainstRevoke {
        private final Lease lease = Lease.beforeRace(true);
        private boolean written;

        @Actor
        public void session(ZZZ_Result result) {
            written = true;
            result.r1 = lease.release();
        }

        @Actor
        public void lane(ZZZ_Result result) {
            result.r2 = lease.revoke();
            result.r3 = !result.r2 && written;
        }
    }

    /** Results: the session took the lock; the lane found it held; the record's next lease is held. */
    @JCStressTest
    @State
    @Outcome(id = "true, true, false", expect = ACCEPTABLE, desc = "The hit came first.")
    @Outcome(id = "false, false, false", expect = ACCEPTABLE, desc = "Old terms don't fit the new lease.")
    public static class TakeAgainstReissue {
        private final Lease lease = Lease.beforeRace(false);
        private @Nullable Lease next;

        @Actor
        public void session(ZZZ_Result result) {
            result.r1 = lease.take();
        }

        @Actor
        public void lane(ZZZ_Result result) {
            result.r2 = lease.revoke();
            next = lease.reissue();
        }

        @Arbiter
        public void after(ZZZ_Result result) {
            result.r3 = Lease.revokeAfterRace(Objects.requireNonNull(next));
        }
    }
}
