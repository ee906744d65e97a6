package dev.interlock.node.mesh;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.interlock.node.StartException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EpochFileTest {
    private final Path file;
    private final EpochFile epochs;

    EpochFileTest(@TempDir Path directory) {
        file = directory.resolve("epoch-3");
        epochs = new EpochFile(directory, 3);
    }

    @Test
    void storesTheNextEpochAsDocumented() throws IOException {
        assertThat(epochs.read()).isZero();
        assertThat(epochs.advancePast(41)).isEqualTo(42);
        assertThat(Files.readString(file)).isEqualTo("interlock-epoch 1\n42\n");
        assertThat(epochs.read()).isEqualTo(42);
        assertThat(file.getParent().toFile().list()).containsExactly("epoch-3");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "42\n",
                "interlock-epoch 0\n42\n",
                "interlock-epoch 1\n",
                "interlock-epoch 1\n4",
                "interlock-epoch 1\n-1\n",
                "interlock-epoch 1\n524288\n",
                "interlock-epoch 1\n99999999999\n",
                "interlock-epoch 1\n42\n43\n"
            })
    void namesACorruptFile(String text) throws IOException {
        Files.writeString(file, text);
        assertThatThrownBy(epochs::read).isInstanceOf(StartException.class).hasMessageContaining(file + " is corrupt");
    }

    @Test
    void namesANewerFormat() throws IOException {
        Files.writeString(file, "interlock-epoch 2\nanything");
        assertThatThrownBy(epochs::read).hasMessageContaining(file + " has format 2");
    }

    @Test
    void namesAFileThatItCannotRead() throws IOException {
        Files.createDirectory(file);
        assertThatThrownBy(epochs::read).isInstanceOf(StartException.class).hasMessageContaining(file.toString());
    }

    @Test
    void neverWrapsAround() throws IOException {
        int last = epochs.advancePast(EpochFile.MAX_EPOCH - 1);
        assertThatThrownBy(() -> epochs.advancePast(last)).hasMessageContaining("used all 524287 epochs");
        assertThat(epochs.read()).isEqualTo(last);
    }
}
