package dev.interlock.bench;

import dev.interlock.bench.Wire.Verb;
import org.jspecify.annotations.Nullable;

/** One benchmark. Every process makes an instance: the driver's is run, and the others serve it. */
abstract class Case {
    private static final int ROUND_TRIPS = 256;

    final Rig rig;

    Case(Rig rig) {
        this.rig = rig;
    }

    /** Sets up, untimed, once the other nodes are serving. */
    void prepare() {}

    /** Times a short batch of operations. */
    abstract void run(Samples samples);

    /** Throws unless the nodes' counters show that the operations took the path that the case is named for. */
    abstract void verify(Counts counts, long operations);

    /** The name of what {@link #runBaseline} times. */
    String baseline() {
        return "bare round trip";
    }

    /** Times a short batch of what the case is compared with. */
    void runBaseline(Samples samples) {
        for (int i = 0; i < ROUND_TRIPS; i++) {
            long startNs = System.nanoTime();
            rig.wire.call(Verb.ECHO, i);
            samples.record(System.nanoTime() - startNs, 1);
        }
    }

    /** A sentence on the result, if the figures need one. */
    @Nullable
    String remark(Samples samples, Samples baseline) {
        return null;
    }

    /** Does a responder's part of a step. The case gives the numbers their meaning. */
    long serve(long argument) {
        return 0;
    }

    /** What a responder's thread does between steps. By default it leaves the core to its node's LMS thread. */
    void idle() {
        rig.wire.sleep();
    }
}
