package dev.interlock.bench;

import org.HdrHistogram.Histogram;

/** The times of operations. It counts in picoseconds, since an operation in a batch may take few nanoseconds. */
final class Samples {
    private static final long PS_PER_NS = 1_000;
    private static final long LONGEST_PS = 3_600_000_000_000_000L;

    private final Histogram timesPs = new Histogram(LONGEST_PS, 3);
    private long operations;
    private long totalNs;

    /** Records one sample: the mean time of some operations that were timed together. */
    void record(long elapsedNs, int count) {
        timesPs.recordValue(Math.clamp(elapsedNs * PS_PER_NS / count, 0, LONGEST_PS));
        operations += count;
        totalNs += elapsedNs;
    }

    void reset() {
        timesPs.reset();
        operations = 0;
        totalNs = 0;
    }

    long operations() {
        return operations;
    }

    double percentileNs(double percentile) {
        return (double) timesPs.getValueAtPercentile(percentile) / PS_PER_NS;
    }

    /** The rate within the timed parts. */
    double operationsPerSecond() {
        return operations * 1e9 / Math.max(totalNs, 1);
    }
}
