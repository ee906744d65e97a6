package dev.interlock.node.mesh;

import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Objects;

/** Writes small files that only their owner can read, and that are whole or absent after a crash. */
final class DurableFiles {
    private DurableFiles() {}

    /** Makes a directory, and any that are missing above it. */
    static void createDirectories(Path directory) throws IOException {
        if (!Files.isDirectory(directory)) {
            Path parent = parentOf(directory);
            createDirectories(parent);
            Files.createDirectories(directory);
            sync(parent);
        }
    }

    static void replace(Path file, String text) throws IOException {
        publish(file, text, draft -> Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE));
    }

    /** Of several processes that race to make the file, one wins and the others change nothing. */
    static void createIfAbsent(Path file, String text) throws IOException {
        try {
            publish(file, text, draft -> Files.createLink(file, draft));
        } catch (FileAlreadyExistsException lostTheRace) {
            sync(parentOf(file));
        }
    }

    private static void publish(Path file, String text, Naming naming) throws IOException {
        Path draft = Files.createTempFile(parentOf(file), "." + file.getFileName(), ".tmp");
        try (FileOutputStream out = new FileOutputStream(draft.toFile())) {
            out.write(text.getBytes(StandardCharsets.UTF_8));
            out.getFD().sync();
            naming.name(draft);
        } finally {
            Files.deleteIfExists(draft);
        }
        sync(parentOf(file));
    }

    private static void sync(Path directory) throws IOException {
        try (FileChannel channel = FileChannel.open(directory)) {
            channel.force(true);
        }
    }

    private static Path parentOf(Path path) {
        return Objects.requireNonNull(path.toAbsolutePath().getParent());
    }

    private interface Naming {
        void name(Path draft) throws IOException;
    }
}
