package dev.interlock.shm;

import dev.interlock.ffm.libc.LibC;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;

/**
 * Copies kilobytes with libc's memcpy. Where the processor has a string instruction for it, that overwrites whole cache
 * lines without fetching them first, as the JVM's vector loop must. Into lines that another core holds, it can take
 * half the time.
 */
public final class BulkCopy {
    private static final MethodHandle MEMCPY =
            Native.link(LibC.memcpy$address(), LibC.memcpy$descriptor(), Linker.Option.critical(false));

    private BulkCopy() {}

    /** Copies between raw addresses, unchecked. The ranges must not overlap. */
    public static void copy(long source, long target, long bytes) {
        try {
            long _ = (long) MEMCPY.invokeExact(target, source, bytes);
        } catch (Throwable thrown) {
            throw Native.unexpected(thrown);
        }
    }
}
