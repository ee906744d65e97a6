package dev.interlock.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LLLL_Result;
import org.openjdk.jcstress.infra.results.ZZI_Result;
import org.openjdk.jcstress.infra.results.ZZZ_Result;

/** A lane's answer against the session's side: each request is decided once, and its session always learns how. */
public final class RequestRaces {
    private RequestRaces() {}

    /** Results: the grant won; the cancel won; the outcome; how often the event loop was told. */
    @JCStressTest
    @State
    @Outcome(id = "true, false, GRANTED, 1", expect = ACCEPTABLE, desc = "The session holds the lock.")
    @Outcome(id = "false, true, CANCELLED, 1", expect = ACCEPTABLE, desc = "The lane knows that it lost.")
    public static class GrantAgainstCancel {
        private final Waiter waiter = new Waiter();

        public GrantAgainstCancel() {
            waiter.request.watch(null);
        }

        @Actor
        public void lane(LLLL_Result result) {
            result.r1 = waiter.grant();
        }

        @Actor
        public void canceller(LLLL_Result result) {
            result.r2 = waiter.cancel();
        }

        @Arbiter
        public void after(LLLL_Result result) {
            result.r3 = waiter.request.outcome();
            result.r4 = waiter.notices;
        }
    }

    /** Results: the session will be told; it read the grant at once; how often it was told. */
    @JCStressTest
    @State
    @Outcome(id = "true, false, 1", expect = ACCEPTABLE, desc = "The session is told, once.")
    @Outcome(id = "false, true, 0", expect = ACCEPTABLE, desc = "The session finds the whole decision.")
    public static class WatchAgainstDecide {
        private final Waiter waiter = new Waiter();

        @Actor
        public void session(ZZI_Result result) {
            result.r1 = waiter.request.watch(null);
            result.r2 = !result.r1 && waiter.request.lease() == Waiter.LEASE;
        }

        @Actor
        public void lane() {
            waiter.grant();
        }

        @Arbiter
        public void after(ZZI_Result result) {
            result.r3 = waiter.notices;
        }
    }

    /** Results: the session gave up and asked again; the first request was granted; the second still waits. */
    @JCStressTest
    @State
    @Outcome(id = "true, false, true", expect = ACCEPTABLE, desc = "The late grant leaves the retry alone.")
    @Outcome(id = "false, true, false", expect = ACCEPTABLE, desc = "The grant was in time.")
    public static class LateGrantAgainstRetry {
        private final Waiter waiter = new Waiter();

        @Actor
        public void session(ZZZ_Result result) {
            result.r1 = waiter.cancel();
            if (result.r1) {
                waiter.request.begin();
            }
        }

        @Actor
        public void lane(ZZZ_Result result) {
            result.r2 = waiter.grant();
        }

        @Arbiter
        public void after(ZZZ_Result result) {
            result.r3 = waiter.request.isWaiting(waiter.number + 1);
        }
    }
}
