package dev.interlock.shm;

import dev.interlock.ffm.libc.LibC;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** Where a handle from {@link Native#linkWithErrno} leaves its error number. One thread uses it at a time. */
public final class Errno {
    private static final MemoryLayout STATE = Linker.Option.captureStateLayout();
    private static final long OFFSET = STATE.byteOffset(MemoryLayout.PathElement.groupElement("errno"));

    private final MemorySegment segment = Arena.ofAuto().allocate(STATE);

    /** The system's words for an error number. */
    public static String describe(int number) {
        return LibC.strerror(number).getString(0);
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
