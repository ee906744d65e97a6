package dev.interlock.bench;

import com.sun.management.OperatingSystemMXBean;
import com.sun.management.ThreadMXBean;
import dev.interlock.api.Counter;
import dev.interlock.api.Node;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import org.jspecify.annotations.Nullable;

/** One process's running totals, by number, so that the driver can ask for them. Reading allocates nothing. */
final class Gauges {
    /** Bytes allocated on the heap, by all threads. */
    static final int ALLOCATED_BYTES = -1;
    /** Time that the JIT compilers have taken. */
    static final int COMPILE_MS = -2;
    /** Processor time, of all threads. */
    static final int CPU_NS = -3;

    private static final Counter[] COUNTERS = Counter.values();

    private final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private final OperatingSystemMXBean system = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    private final @Nullable CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
    private final Node node;

    Gauges(Node node) {
        this.node = node;
    }

    @SuppressWarnings("EnumOrdinal") // Both ends run the same build.
    static int of(Counter counter) {
        return counter.ordinal();
    }

    long read(int gauge) {
        return switch (gauge) {
            case ALLOCATED_BYTES -> threads.getTotalThreadAllocatedBytes();
            case COMPILE_MS -> compiler == null ? 0 : compiler.getTotalCompilationTime();
            case CPU_NS -> system.getProcessCpuTime();
            default -> node.count(COUNTERS[gauge]);
        };
    }
}
