package dev.interlock.shm;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.interlock.ffm.libc.LibC;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/**
 * Memory that other processes of this user on this host can map.
 *
 * <p>It is a file with no name, so nothing is left behind however its users end. They reach it through the owner's
 * entry in /proc. All of it is reserved at the start, since touching a page that has no room raises SIGBUS. A random
 * token follows the mapped bytes, and tells the file from any other that the same numbers might lead to.
 */
public final class SharedFile implements AutoCloseable {
    private static final SystemCall OPEN = new SystemCall(
            LibC.open.address(), FunctionDescriptor.of(LibC.C_INT, LibC.C_POINTER, LibC.C_INT, LibC.C_INT), 2);
    private static final int OWNER_ONLY = 0b110_000_000;
    private static final int TOKEN_BYTES = 2 * Long.BYTES;
    private static final long MIB = 1 << 20;

    private final Descriptor descriptor;
    private final Handle handle;
    private final Region region;

    /** What another process needs to map a file. */
    public record Handle(UUID bootId, int process, int descriptor, long bytes, UUID token) {
        /** The size of an encoded handle. */
        public static final int BYTES = 48;

        /** Reads what {@link #put} wrote. */
        public static Handle get(ByteBuffer from) {
            return new Handle(getUuid(from), from.getInt(), from.getInt(), from.getLong(), getUuid(from));
        }

        /** Writes {@link #BYTES} bytes. */
        public void put(ByteBuffer to) {
            putUuid(to, bootId).putInt(process).putInt(descriptor).putLong(bytes);
            putUuid(to, token);
        }

        /** Maps the file, once it has proved to be the right one. A failure's message speaks of the owner as "it". */
        public Region map() throws IOException {
            if (!bootId.equals(thisBoot())) {
                throw new IOException("it is on another host");
            }
            String failure = "its shared memory is out of reach (is it another user's, or in another container?)";
            File path = new File("/proc/" + process + "/fd/" + descriptor);
            // Merely opening a stranger's device or pipe could disturb it.
            if (path.exists() && !fits(path)) {
                throw new IOException(failure + ": " + path + " is some other file");
            }
            int opened = open(path.toPath(), LibC.O_NONBLOCK(), failure + ": " + path);
            try {
                if (!fits(ownPath(opened)) || !token.equals(readToken(opened, bytes))) {
                    throw new IOException(failure + ": " + path + " is some other file");
                }
                return Region.map(opened, 0, bytes);
            } finally {
                LibC.close(opened);
            }
        }

        private boolean fits(File file) {
            return bytes > 0 && file.isFile() && file.length() - TOKEN_BYTES == bytes;
        }
    }

    private SharedFile(int number, long bytes) throws IOException {
        int process =
                Integer.parseInt(Files.readSymbolicLink(Path.of("/proc/self")).toString());
        descriptor = new Descriptor(number);
        handle = new Handle(thisBoot(), process, number, bytes, UUID.randomUUID());
        try (RandomAccessFile file = new RandomAccessFile(ownPath(number), "rw")) {
            file.seek(bytes);
            file.write(putUuid(ByteBuffer.allocate(TOKEN_BYTES), handle.token()).array());
        }
        region = Region.map(number, 0, bytes);
    }

    /** Reserves and maps so many zeroed bytes, in the file system of {@code directory}. */
    public static SharedFile create(Path directory, long bytes) throws IOException {
        int number = open(directory, LibC.O_TMPFILE(), "can't create shared memory in " + directory);
        try {
            reserve(number, directory, bytes + TOKEN_BYTES);
            return new SharedFile(number, bytes);
        } catch (IOException | OutOfMemoryError e) {
            LibC.close(number);
            throw e;
        }
    }

    /** The owner's mapping. */
    public Region region() {
        return region;
    }

    /** Valid until {@link #close}. */
    public Handle handle() {
        return handle;
    }

    /** Ends the owner's mapping. The memory is freed once all the others have ended too. */
    @Override
    public void close() {
        descriptor.close();
        region.close();
    }

    private static void reserve(int number, Path directory, long bytes) throws IOException {
        File file = ownPath(number);
        long room = file.getUsableSpace();
        // Asking first keeps a hopeless attempt from filling the file system. One with no limit has a size of 0.
        int error = room < bytes && file.getTotalSpace() > 0 ? LibC.ENOSPC() : LibC.EINTR();
        while (error == LibC.EINTR()) {
            error = LibC.posix_fallocate(number, 0, bytes);
        }
        if (error == LibC.ENOSPC()) {
            throw new IOException(("shared memory needs %d MiB in %s, which has %d MiB free; enlarge it (mount -o"
                            + " remount,size=..., or --shm-size for a container), or make the block cache smaller")
                    .formatted(Math.ceilDiv(bytes, MIB), directory, room / MIB));
        }
        SystemCall.check("can't reserve " + bytes + " bytes in " + directory, -error);
    }

    private static int open(Path path, int flags, String failure) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            int allFlags = flags | LibC.O_RDWR() | LibC.O_CLOEXEC();
            return OPEN.call(failure, arena.allocateFrom(path.toString()), allFlags, OWNER_ONLY);
        }
    }

    private static UUID readToken(int number, long offset) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(ownPath(number), "r")) {
            file.seek(offset);
            return new UUID(file.readLong(), file.readLong());
        }
    }

    private static UUID thisBoot() throws IOException {
        try (InputStream file = new FileInputStream("/proc/sys/kernel/random/boot_id")) {
            return UUID.fromString(new String(file.readAllBytes(), US_ASCII).strip());
        }
    }

    private static File ownPath(int number) {
        return new File("/proc/self/fd/" + number);
    }

    private static UUID getUuid(ByteBuffer from) {
        return new UUID(from.getLong(), from.getLong());
    }

    private static ByteBuffer putUuid(ByteBuffer to, UUID uuid) {
        return to.putLong(uuid.getMostSignificantBits()).putLong(uuid.getLeastSignificantBits());
    }
}
