package dev.interlock.shm;

import dev.interlock.ffm.libc.LibC;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import org.agrona.UnsafeApi;

/** Where a handle that was linked with {@link #CAPTURE} leaves its error number. One thread uses it at a time. */
public final class Errno {
    /** Links a function so that its first argument is a {@link #segment}. */
    public static final Linker.Option CAPTURE = Linker.Option.captureCallState("errno");

    private static final MemoryLayout STATE = Linker.Option.captureStateLayout();
    private static final long OFFSET = STATE.byteOffset(MemoryLayout.PathElement.groupElement("errno"));
    private static final MethodHandle LOCATION = Native.link(
            LibC.__errno_location$address(), LibC.__errno_location$descriptor(), Linker.Option.critical(false));

    static {
        Native.rehearse(Errno::hint);
    }

    private final MemorySegment segment = Arena.ofAuto().allocate(STATE);

    /** The system's words for an error number. */
    public static String describe(int number) {
        return LibC.strerror(number).getString(0);
    }

    /**
     * This thread's errno as it is now. Unlike a capture, which allocates unless escape analysis steps in, it is free.
     * But it is only a hint, since the JVM may have overwritten it after the call that failed.
     */
    public static int hint() {
        try {
            return UnsafeApi.getInt((long) LOCATION.invokeExact());
        } catch (Throwable thrown) {
            throw Native.unexpected(thrown);
        }
    }

    /** The handle's first argument. */
    public MemorySegment segment() {
        return segment;
    }

    /** The number that the last call left. */
    public int value() {
        return segment.get(ValueLayout.JAVA_INT, OFFSET);
    }

    @Override
    public String toString() {
        return describe(value());
    }
}
