package dev.interlock.bench;

import dev.interlock.bench.Wire.Verb;
import java.util.concurrent.TimeUnit;

/**
 * Measures a case in short rounds that alternate with its baseline's, because the speed between two cores changes as a
 * host moves them. Warming up is the same code, whose results are thrown away.
 */
final class Driver {
    private static final long ROUND_NS = TimeUnit.MILLISECONDS.toNanos(20);
    /** Long enough for the threads of the last round to stop spinning. */
    private static final long LEAD_IN_NS = Rig.SPIN.toNanos() * 3 / 2;

    private static final long WARM_UP_SLICE_NS = TimeUnit.MILLISECONDS.toNanos(400);
    private static final int QUIET_SLICES = 3;
    private static final long QUIET_COMPILE_MS = 10;
    /** On a slow transport, the compilers are also idle while the code is not yet hot enough for them. */
    private static final long OPERATIONS_TO_GET_HOT = 100_000;

    private final Rig rig;
    private final CaseName name;
    private final Case measured;
    private final Counts counts;
    private final Samples samples = new Samples();
    private final Samples baseline = new Samples();
    private final Samples leadIn = new Samples();
    private final Samples baselineLeadIn = new Samples();
    private long allocatedBytes;

    Driver(Rig rig, CaseName name, Case measured) {
        this.rig = rig;
        this.name = name;
        this.measured = measured;
        counts = new Counts(rig);
        measured.prepare();
    }

    /** Runs until the compilers of all processes are all but idle, or the time is up. */
    void warmUp(long longestNs) {
        long endNs = System.nanoTime() + longestNs;
        int quiet = 0;
        long operationsLeft = name.hasCoreForEachNode() ? OPERATIONS_TO_GET_HOT : 0;
        do {
            long compileMs = rig.total(Gauges.COMPILE_MS);
            runFor(Math.min(WARM_UP_SLICE_NS, longestNs));
            quiet = rig.total(Gauges.COMPILE_MS) - compileMs <= QUIET_COMPILE_MS ? quiet + 1 : 0;
            operationsLeft -= operations();
        } while ((quiet < QUIET_SLICES || operationsLeft > 0) && System.nanoTime() - endNs < 0);
    }

    Measurement measure(long timeNs) {
        runFor(timeNs);
        measured.verify(counts, operations());
        return new Measurement(
                name.toString(),
                rig.node.transportTo(Rig.RESPONDER),
                samples.percentileNs(50),
                samples.percentileNs(99),
                samples.operationsPerSecond(),
                (double) allocatedBytes / operations(),
                measured.baseline(),
                baseline.percentileNs(50),
                measured.remark(samples, baseline));
    }

    /** Runs whole rounds, at least one. What anything allocates meanwhile is charged to the case. */
    void runFor(long timeNs) {
        samples.reset();
        baseline.reset();
        leadIn.reset();
        counts.start();
        long bytesBefore = rig.total(Gauges.ALLOCATED_BYTES);
        long endNs = System.nanoTime() + timeNs;
        do {
            round(Verb.BASELINE, baselineLeadIn, baseline);
            round(Verb.CASE, leadIn, samples);
        } while (System.nanoTime() - endNs < 0);
        allocatedBytes = rig.total(Gauges.ALLOCATED_BYTES) - bytesBefore;
        counts.stop();
    }

    /** The case's operations in the last run. */
    long operations() {
        return samples.operations() + leadIn.operations();
    }

    private void round(Verb side, Samples discarded, Samples kept) {
        if (rig.pinned) {
            rig.wire.call(side, 0);
            repeat(side, discarded, LEAD_IN_NS);
        }
        repeat(side, kept, ROUND_NS);
    }

    private void repeat(Verb side, Samples into, long timeNs) {
        long endNs = System.nanoTime() + timeNs;
        do {
            if (side == Verb.BASELINE) {
                measured.runBaseline(into);
            } else {
                measured.run(into);
            }
        } while (System.nanoTime() - endNs < 0);
    }
}
