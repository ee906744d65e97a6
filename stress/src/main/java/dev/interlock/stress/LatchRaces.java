package dev.interlock.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.interlock.engine.blocks.Access;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZZ_Result;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** Pins against the lane's revocations, and against each other. */
public final class LatchRaces {
    private LatchRaces() {}

    /** Results: the reader has its pin; the lane dropped the copy. */
    @JCStressTest
    @State
    @Outcome(id = "true, false", expect = ACCEPTABLE, desc = "The lane waits for the pin.")
    @Outcome(id = "false, true", expect = ACCEPTABLE, desc = "The reader misses.")
    public static class PinAgainstInvalidation {
        private final Latch latch = new Latch();

        @Actor
        public void reader(ZZ_Result result) {
            result.r1 = latch.tryPin(Access.SHARED);
        }

        @Actor
        public void lane(ZZ_Result result) {
            result.r2 = latch.tryLowerTo(Access.NONE);
        }

        @Arbiter
        public void after() {
            latch.free();
        }
    }

    /** Results: the writer has its pin; the lane went from X to S. */
    @JCStressTest
    @State
    @Outcome(id = "true, false", expect = ACCEPTABLE, desc = "The lane waits for the pin.")
    @Outcome(id = "false, true", expect = ACCEPTABLE, desc = "The writer notices the downgrade.")
    public static class PinAgainstDowngrade {
        private final Latch latch = new Latch();

        @Actor
        public void writer(ZZ_Result result) {
            result.r1 = latch.tryPin(Access.EXCLUSIVE);
        }

        @Actor
        public void lane(ZZ_Result result) {
            result.r2 = latch.tryLowerTo(Access.SHARED);
        }

        @Arbiter
        public void after() {
            latch.free();
        }
    }

    /** Results: the writer tells the lane; the lane went ahead; it shipped the write. Neither of the first is a hang. */
    @JCStressTest
    @State
    @Outcome(id = "false, true, true", expect = ACCEPTABLE, desc = "The unpin came first.")
    @Outcome(id = "true, false, false", expect = ACCEPTABLE, desc = "The lane parks the revocation, and is told.")
    @Outcome(id = "true, true, true", expect = ACCEPTABLE, desc = "The lane is told needlessly.")
    public static class UnpinAgainstClose {
        private final Latch latch = new Latch();
        private boolean written;

        public UnpinAgainstClose() {
            latch.tryPin(Access.EXCLUSIVE);
        }

        @Actor
        public void writer(ZZZ_Result result) {
            written = true;
            result.r1 = latch.unpin(Access.EXCLUSIVE);
        }

        @Actor
        public void lane(ZZZ_Result result) {
            result.r2 = latch.tryLowerTo(Access.NONE);
            result.r3 = result.r2 && written;
        }

        @Arbiter
        public void after() {
            latch.free();
        }
    }

    /** Results: the writer had a pin; the reader has one; it saw the write. */
    @JCStressTest
    @State
    @Outcome(id = "true, true, true", expect = ACCEPTABLE, desc = "The reader came after the write.")
    @Outcome(id = "true, false, false", expect = ACCEPTABLE, desc = "The writer kept the reader out.")
    @Outcome(id = "false, true, false", expect = ACCEPTABLE, desc = "The reader kept the writer out.")
    public static class WriterAgainstReader {
        private final Latch latch = new Latch();
        private boolean written;

        @Actor
        public void writer(ZZZ_Result result) {
            result.r1 = latch.tryPin(Access.EXCLUSIVE);
            if (result.r1) {
                written = true;
                latch.unpin(Access.EXCLUSIVE);
            }
        }

        @Actor
        public void reader(ZZZ_Result result) {
            result.r2 = latch.tryPin(Access.SHARED);
            result.r3 = result.r2 && written;
        }

        @Arbiter
        public void after() {
            latch.free();
        }
    }
}
