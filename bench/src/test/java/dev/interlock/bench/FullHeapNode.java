package dev.interlock.bench;

import dev.interlock.bench.Wire.Verb;
import dev.interlock.bench.cluster.NodeProgram;
import dev.interlock.bench.cluster.Parent;
import dev.interlock.bench.cluster.Placement;
import java.util.concurrent.TimeUnit;

/** Measures a case briefly, then fills both heaps until half an object for each operation is left, and runs on. */
public final class FullHeapNode implements NodeProgram {
    static final int SMALLEST_OBJECT_BYTES = 16;

    private static final long BRIEFLY_NS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long FILL_HEAP = -1;

    static volatile Object kept;

    /** The responder allocates {@code plantedPerStep} objects whenever it serves a step. */
    record Job(CaseName name, long operations, int plantedPerStep) {}

    @Override
    public void run(Placement placement, Parent parent) throws InterruptedException {
        Job job = parent.receive(Job.class);
        // Threads that only spin make next to no progress on a loaded machine.
        Rig rig = new Rig(placement, job.name(), false);
        Case real = job.name().create(rig);
        if (!rig.isDriver()) {
            new Responder(rig, new Served(real, job)).run();
        }
        parent.send(new Driver(rig, job.name(), real).measure(BRIEFLY_NS));

        Samples samples = new Samples();
        rig.wire.call(Verb.SERVE, FILL_HEAP);
        fillHeap(job);
        while (samples.operations() < job.operations()) {
            real.run(samples);
        }
        parent.send(samples.operations());
    }

    private static void fillHeap(Job job) {
        long spare = job.operations() * SMALLEST_OBJECT_BYTES / 2;
        kept = new byte[Math.toIntExact(Runtime.getRuntime().freeMemory() - spare)];
    }

    private static final class Served extends Case {
        private final Case real;
        private final Job job;

        Served(Case real, Job job) {
            super(real.rig);
            this.real = real;
            this.job = job;
        }

        @Override
        long serve(long argument) {
            if (argument == FILL_HEAP) {
                fillHeap(job);
                return 0;
            }
            for (int i = 0; i < job.plantedPerStep(); i++) {
                kept = new Object();
            }
            return real.serve(argument);
        }

        @Override
        void idle() {
            real.idle();
        }

        @Override
        void run(Samples samples) {
            real.run(samples);
        }

        @Override
        void verify(Counts counts, long operations) {
            real.verify(counts, operations);
        }
    }
}
