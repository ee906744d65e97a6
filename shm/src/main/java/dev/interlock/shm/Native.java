package dev.interlock.shm;

import java.lang.foreign.AddressLayout;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;

/**
 * Links the generated bindings' functions for hot paths. Their own wrappers take and return pointers as segments, which
 * allocates, and they drop errno. Keep each handle in a static final field, and call {@code invokeExact}.
 */
public final class Native {
    /** What a rehearsal passes, so that the system call fails at once. */
    static final int NO_DESCRIPTOR = -1;

    private static final int CALLS_TO_SPECIALISE = 130;

    private Native() {}

    /** A handle whose pointers are longs. */
    public static MethodHandle link(MemorySegment function, FunctionDescriptor signature, Linker.Option... options) {
        return Linker.nativeLinker().downcallHandle(function, withLongPointers(signature), options);
    }

    /** The same signature, with a long for each pointer. */
    public static FunctionDescriptor withLongPointers(FunctionDescriptor signature) {
        MemoryLayout[] arguments =
                signature.argumentLayouts().stream().map(Native::longIfPointer).toArray(MemoryLayout[]::new);
        return signature
                .returnLayout()
                .map(result -> FunctionDescriptor.of(longIfPointer(result), arguments))
                .orElseGet(() -> FunctionDescriptor.ofVoid(arguments));
    }

    /**
     * Makes a harmless call often enough for the JDK to specialise its handle. That generates a class, which would
     * otherwise make garbage, and a pause of milliseconds, at some later call.
     */
    public static void rehearse(Runnable call) {
        for (int i = 0; i < CALLS_TO_SPECIALISE; i++) {
            call.run();
        }
    }

    /** What to throw for the {@link Throwable} that {@code invokeExact} declares. C throws nothing. */
    public static AssertionError unexpected(Throwable thrown) {
        return new AssertionError("a native call threw", thrown);
    }

    private static MemoryLayout longIfPointer(MemoryLayout layout) {
        return layout instanceof AddressLayout ? ValueLayout.JAVA_LONG : layout;
    }
}
