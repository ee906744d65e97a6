package dev.interlock.shm;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.interlock.shm.SharedFile.Handle;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.UUID;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SharedFileTest {
    private static final Path DIRECTORY = Path.of("/dev/shm");
    private static final long BYTES = 8192;

    @AutoClose
    private SharedFile file;

    private Handle handle;

    @BeforeEach
    void create() throws IOException {
        file = SharedFile.create(DIRECTORY, BYTES);
        handle = file.handle();
    }

    @Test
    void aHandleLeadsToTheSameMemoryWhichOutlivesItsOwner() throws IOException {
        ByteBuffer encoded = ByteBuffer.allocate(Handle.BYTES);
        handle.put(encoded);
        try (Region mapped = Handle.get(encoded.flip()).map()) {
            file.region().segment().set(JAVA_LONG, BYTES - Long.BYTES, 42);
            file.close();
            assertThat(mapped.segment().get(JAVA_LONG, BYTES - Long.BYTES)).isEqualTo(42);
        }
    }

    @Test
    void theFileHasNoNameAndIsItsOwnersAlone() throws IOException {
        Path path = Path.of("/proc/self/fd/" + handle.descriptor());
        assertThat(Files.getAttribute(path, "unix:nlink")).isEqualTo(0);
        assertThat(Files.getPosixFilePermissions(path)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @Test
    void anotherHostsHandleIsRefused() {
        Handle foreign = new Handle(new UUID(1, 2), handle.process(), handle.descriptor(), BYTES, handle.token());
        assertThatThrownBy(foreign::map).hasMessage("it is on another host");
    }

    @Test
    void aHandleThatLeadsToAnyOtherFileIsRefused() throws IOException {
        try (SharedFile twin = SharedFile.create(DIRECTORY, BYTES);
                Socket socket = Socket.listen(SocketTest.ANY_PORT)) {
            assertIsSomeOtherFile(twin.handle().descriptor(), BYTES);
            assertIsSomeOtherFile(socket.descriptor(), BYTES);
            assertIsSomeOtherFile(handle.descriptor(), 2 * BYTES);
            assertIsSomeOtherFile(handle.descriptor(), -BYTES);
        }
    }

    @Test
    void aClosedFileIsOutOfReach() {
        file.close();
        assertThatThrownBy(handle::map).hasMessageContaining("out of reach");
    }

    @Test
    void aMissingDirectoryIsNamed() {
        assertThatThrownBy(() -> SharedFile.create(Path.of("/dev/shm/no/such"), BYTES))
                .hasMessage("can't create shared memory in /dev/shm/no/such: No such file or directory");
    }

    private void assertIsSomeOtherFile(int descriptor, long bytes) {
        Handle wrong = new Handle(handle.bootId(), handle.process(), descriptor, bytes, handle.token());
        assertThatThrownBy(wrong::map).isInstanceOf(IOException.class).hasMessageEndingWith("is some other file");
    }
}
