package dev.interlock.shm;

import dev.interlock.ffm.libc.LibC;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.BitSet;
import java.util.List;

/** Pins threads to cores. */
public final class Affinity {
    private static final int MASK_BYTES = 1024;
    private static final int THIS_THREAD = 0;

    private Affinity() {}

    /** The cores on which the calling thread may run. */
    public static List<Integer> allowedCores() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment mask = arena.allocate(MASK_BYTES, Long.BYTES);
            LibC.sched_getaffinity(THIS_THREAD, MASK_BYTES, mask);
            return BitSet.valueOf(mask.toArray(ValueLayout.JAVA_LONG)).stream()
                    .boxed()
                    .toList();
        }
    }

    /** Keeps the calling platform thread, and any that it starts, on one core. */
    public static void pinTo(int core) {
        BitSet cores = new BitSet();
        cores.set(core);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment mask = arena.allocateFrom(ValueLayout.JAVA_LONG, cores.toLongArray());
            if (LibC.sched_setaffinity(THIS_THREAD, mask.byteSize(), mask) != 0) {
                throw new IllegalArgumentException("can't run on core " + core + "; the cores are " + allowedCores());
            }
        }
    }
}
