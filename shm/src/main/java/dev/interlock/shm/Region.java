package dev.interlock.shm;

import dev.interlock.ffm.libc.LibC;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.ref.Cleaner;
import org.jspecify.annotations.Nullable;

/**
 * A page-aligned mapping. Its pages start as zeros, and cost nothing until they are touched.
 *
 * <p>Closing frees the memory at once, but the addresses stay mapped until the region is unreachable. So a thread that
 * races with the close through a raw address reads zeros, and can't crash the JVM or touch someone else's memory.
 */
public final class Region implements AutoCloseable {
    private static final Cleaner CLEANER = Cleaner.create();
    private static final MethodHandle MMAP = Native.link(LibC.mmap$address(), LibC.mmap$descriptor(), Errno.CAPTURE);
    private static final MethodHandle MREMAP = Native.link(
            LibC.mremap.address(),
            FunctionDescriptor.of(LibC.C_POINTER, LibC.C_POINTER, LibC.C_LONG, LibC.C_LONG, LibC.C_INT),
            Linker.Option.firstVariadicArg(4));
    private static final int PRIVATE = LibC.MAP_PRIVATE() | LibC.MAP_ANONYMOUS() | LibC.MAP_NORESERVE();
    private static final long FAILED = -1;

    static {
        Native.rehearse(() -> remap(0, 0, 0));
    }

    private final Mapping mapping;
    private final Arena arena = Arena.ofShared();
    private @Nullable MemorySegment segment;
    private boolean closed;

    private Region(long address, long size) {
        mapping = new Mapping(address, size);
        CLEANER.register(this, mapping);
    }

    /** Maps memory that belongs to this process alone. */
    public static Region allocate(long bytes) {
        return new Region(mmap(0, bytes, PRIVATE, -1, 0), bytes);
    }

    /** Maps part of an open file, shared with whoever else maps it. The offset is a multiple of the page size. */
    public static Region map(int descriptor, long offset, long bytes) {
        return new Region(mmap(0, bytes, LibC.MAP_SHARED() | LibC.MAP_POPULATE(), descriptor, offset), bytes);
    }

    /** Where the region starts. */
    public long address() {
        return mapping.address;
    }

    /** The size in bytes. */
    public long size() {
        return mapping.size;
    }

    /** A checked view, which throws once the region is closed. */
    public synchronized MemorySegment segment() {
        if (segment == null) {
            segment = MemorySegment.ofAddress(address()).reinterpret(size(), arena, null);
        }
        return segment;
    }

    /** Asks for transparent huge pages, which spare a large table most of its TLB misses. It is only a hint. */
    void preferHugePages() {
        LibC.madvise(MemorySegment.ofAddress(address()), size(), LibC.MADV_HUGEPAGE());
    }

    /** Enlarges a private region that has no {@link #segment}. It may move, so no other thread may be using it. */
    void grow(long bytes) {
        long moved = remap(address(), size(), bytes);
        if (moved == FAILED) {
            throw new OutOfMemoryError("can't grow an off-heap table to " + bytes + " bytes");
        }
        mapping.address = moved;
        mapping.size = bytes;
    }

    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            if (segment != null) {
                arena.close();
            }
            mmap(address(), size(), PRIVATE | LibC.MAP_FIXED(), -1, 0);
        }
    }

    private static long remap(long address, long size, long newSize) {
        try {
            return (long) MREMAP.invokeExact(address, size, newSize, LibC.MREMAP_MAYMOVE());
        } catch (Throwable thrown) {
            throw Native.unexpected(thrown);
        }
    }

    private static long mmap(long at, long bytes, int flags, int descriptor, long offset) {
        Errno errno = new Errno();
        long address;
        try {
            int access = LibC.PROT_READ() | LibC.PROT_WRITE();
            address = (long) MMAP.invokeExact(errno.segment(), at, bytes, access, flags, descriptor, offset);
        } catch (Throwable thrown) {
            throw Native.unexpected(thrown);
        }
        if (address == FAILED) {
            throw new OutOfMemoryError("can't map " + bytes + " bytes: " + errno);
        }
        return address;
    }

    private static final class Mapping implements Runnable {
        private long address;
        private long size;

        Mapping(long address, long size) {
            this.address = address;
            this.size = size;
        }

        @Override
        public void run() {
            LibC.munmap(MemorySegment.ofAddress(address), size);
        }
    }
}
