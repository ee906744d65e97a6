package dev.interlock.shm;

import java.io.IOException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.List;

/** A libc function that returns an int, and -1 with errno on failure. Calls allocate, so they are for setting up. */
final class SystemCall {
    private final MethodHandle function;

    SystemCall(MemorySegment address, FunctionDescriptor signature) {
        function = Linker.nativeLinker().downcallHandle(address, signature, Errno.CAPTURE);
    }

    /** For a variadic function, whose fixed arguments end at {@code firstVariadic}. */
    SystemCall(MemorySegment address, FunctionDescriptor signature, int firstVariadic) {
        function = Linker.nativeLinker()
                .downcallHandle(address, signature, Errno.CAPTURE, Linker.Option.firstVariadicArg(firstVariadic));
    }

    /** Throws "{@code failure}: the system's words" for a negated error number, and returns any other result. */
    static int check(String failure, int result) throws IOException {
        if (result < 0) {
            throw new IOException(failure + ": " + Errno.describe(-result));
        }
        return result;
    }

    /** The result, or the error number negated. */
    int attempt(Object... arguments) {
        Errno errno = new Errno();
        List<Object> all = new ArrayList<>(List.of(arguments));
        all.addFirst(errno.segment());
        try {
            int result = (int) function.invokeWithArguments(all);
            return result < 0 ? -errno.value() : result;
        } catch (Throwable thrown) {
            throw Native.unexpected(thrown);
        }
    }

    /** As {@link #attempt}, then {@link #check}. */
    int call(String failure, Object... arguments) throws IOException {
        return check(failure, attempt(arguments));
    }
}
