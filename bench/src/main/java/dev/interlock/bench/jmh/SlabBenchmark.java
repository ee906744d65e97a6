package dev.interlock.bench.jmh;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.interlock.shm.Region;
import dev.interlock.shm.Slab;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.TimeUnit;
import org.agrona.concurrent.UnsafeBuffer;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Relinks a record between its neighbours, as the protocols do, through each way of reaching off-heap fields. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(1)
public class SlabBenchmark {
    private static final int NEXT = 0;
    private static final int PREVIOUS = 4;
    private static final int BYTES = 4096;

    private final Records slab = new Records();
    private final Region region = Region.allocate(BYTES);
    private final MemorySegment segment = region.segment();
    private final UnsafeBuffer buffer = new UnsafeBuffer(region.address(), BYTES);
    private int record = 1;

    @Benchmark
    public void slab() {
        slab.relink(nextRecord());
    }

    @Benchmark
    public void segment() {
        long at = nextRecord() * 8L;
        int next = segment.get(JAVA_INT, at + NEXT);
        int previous = segment.get(JAVA_INT, at + PREVIOUS);
        segment.set(JAVA_INT, next * 8L + PREVIOUS, previous);
        segment.set(JAVA_INT, previous * 8L + NEXT, next);
    }

    @Benchmark
    public void agrona() {
        int at = nextRecord() * 8;
        int next = buffer.getInt(at + NEXT);
        int previous = buffer.getInt(at + PREVIOUS);
        buffer.putInt(next * 8 + PREVIOUS, previous);
        buffer.putInt(previous * 8 + NEXT, next);
    }

    private int nextRecord() {
        record = (record + 1) & 255;
        return record;
    }

    private static final class Records extends Slab {
        Records() {
            super(Long.BYTES, BYTES / Long.BYTES);
        }

        void relink(int record) {
            int next = getInt(record, NEXT);
            int previous = getInt(record, PREVIOUS);
            putInt(next, PREVIOUS, previous);
            putInt(previous, NEXT, next);
        }
    }
}
