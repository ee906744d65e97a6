package dev.interlock.node.mesh;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.interlock.node.StartException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SecretTest {
    private static final String TEXT = "correct horse battery staple, twice over";

    @TempDir
    Path directory;

    @Test
    void nodesThatStartAtOnceMakeOneSecretForItsOwnerAlone() throws Exception {
        CyclicBarrier together = new CyclicBarrier(8);
        Callable<byte[]> load = () -> {
            together.await();
            return proof();
        };
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            for (Future<byte[]> loaded : threads.invokeAll(Collections.nCopies(8, load))) {
                assertThat(loaded.get()).isEqualTo(proof());
            }
        }
        assertThat(directory.toFile().list()).containsExactly("secret");
        assertThat(Files.getPosixFilePermissions(file())).isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @ParameterizedTest
    @ValueSource(strings = {TEXT + "\n", TEXT + "\r\n", "\uFEFF" + TEXT, "\uFEFF" + TEXT + " \r\n\r\n"})
    void survivesAnEditor(String copy) throws IOException {
        write(TEXT, "rw-------");
        byte[] original = proof();
        write(copy, "rw-------");
        assertThat(proof()).isEqualTo(original);
        write(TEXT + "!", "rw-------");
        assertThat(proof()).isNotEqualTo(original);
    }

    @ParameterizedTest
    @ValueSource(strings = {"rw-r-----", "rw----r--", "rw--w----"})
    void refusesOneThatOthersCanReach(String permissions) throws IOException {
        write(TEXT, permissions);
        assertThatThrownBy(this::proof).isInstanceOf(StartException.class).hasMessageEndingWith("chmod 600 " + file());
    }

    @ParameterizedTest
    @CsvSource({"0, empty", "31, too short", "5000, too long"})
    void refusesAnImpossibleLength(int length, String fault) throws IOException {
        write("x".repeat(length) + "\n", "rw-------");
        assertThatThrownBy(this::proof)
                .isInstanceOf(StartException.class)
                .hasMessageContaining(file() + " is " + fault);
    }

    private byte[] proof() throws IOException {
        return Secret.load(directory).prove(new byte[] {1});
    }

    private void write(String text, String permissions) throws IOException {
        Files.setPosixFilePermissions(Files.writeString(file(), text), PosixFilePermissions.fromString(permissions));
    }

    private Path file() {
        return directory.resolve("secret");
    }
}
