package dev.interlock.verbs;

import dev.interlock.engine.spi.TransportUnavailableException;
import dev.interlock.ffm.verbs.Verbs;
import dev.interlock.shm.Errno;
import dev.interlock.shm.Native;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/** Makes libibverbs' set-up calls, and turns their failures into reasons. */
final class Setup {
    private Setup() {}

    /** Must come before any other use of the bindings. */
    static void loadLibrary() {
        try {
            Verbs.ibv_get_device_list$address();
            Verbs._ibv_query_gid_ex$address();
        } catch (LinkageError missing) {
            throw new TransportUnavailableException("libibverbs.so.1 is missing, or older than rdma-core 32:"
                    + " install it and its drivers (on Debian, libibverbs1 and ibverbs-providers)");
        }
    }

    /** Calls a function that returns a new object, or else NULL and an errno, which the generated wrapper would drop. */
    static MemorySegment create(
            String what, MemorySegment function, FunctionDescriptor signature, Object... arguments) {
        Errno errno = new Errno();
        MemorySegment created = call(errno, function, signature, arguments);
        if (created.address() == 0) {
            throw failure("create " + what, errno.value());
        }
        return created;
    }

    /** As {@link #create}, but leaves a NULL to the caller. */
    static MemorySegment call(Errno errno, MemorySegment function, FunctionDescriptor signature, Object... arguments) {
        MethodHandle handle = Linker.nativeLinker().downcallHandle(function, signature, Errno.CAPTURE);
        try {
            return (MemorySegment) handle.bindTo(errno.segment()).invokeWithArguments(arguments);
        } catch (Throwable thrown) {
            throw Native.unexpected(thrown);
        }
    }

    /** Checks the result of a function that returns its error number. */
    static void check(String action, int error) {
        if (error != 0) {
            throw failure(action, error);
        }
    }

    static TransportUnavailableException failure(String action, int error) {
        return new TransportUnavailableException("libibverbs can't " + action + ": " + Errno.describe(error));
    }
}
