package dev.interlock.testkit.simulation.soak;

import java.util.Arrays;
import java.util.concurrent.TimeUnit;

/** Runs many seeds by hand, for {@code ci/soak [FIRST_SEED] [COUNT]}. It stops at the first that fails. */
public final class Soak {
    private static final long DEFAULT_COUNT = 100_000;
    private static final long SEEDS_PER_REPORT = 5_000;

    private Soak() {}

    public static void main(String[] args) {
        if (args.length > 2 || !Arrays.stream(args).allMatch(arg -> arg.matches("\\d{1,18}"))) {
            System.err.println("usage: ci/soak [FIRST_SEED] [COUNT], which are whole numbers");
            System.exit(2);
        }
        long first = args.length > 0 ? Long.parseLong(args[0]) : 1;
        long count = args.length > 1 ? Long.parseLong(args[1]) : DEFAULT_COUNT;
        long startNs = System.nanoTime();
        Coverage coverage = new Coverage();
        for (long done = 1; done <= count; done++) {
            coverage.add(Simulation.run(first + done - 1));
            if (done % SEEDS_PER_REPORT == 0 || done == count) {
                long seconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - startNs);
                System.out.printf("seeds %d to %d passed in %d s%n", first, first + done - 1, seconds);
            }
        }
        System.out.println(coverage);
    }
}
