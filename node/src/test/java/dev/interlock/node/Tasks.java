package dev.interlock.node;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;

/** What the kernel says about this process's threads. */
final class Tasks {
    private Tasks() {}

    /** One thread's {@code /proc} status at one moment. */
    record Task(List<String> lines) {
        String status(String field) {
            return lines.stream()
                    .filter(line -> line.startsWith(field + ":"))
                    .map(line -> line.substring(field.length() + 1).strip())
                    .findFirst()
                    .orElseThrow();
        }
    }

    /** The threads that nodes have started. */
    static List<Task> ofInterlock() {
        List<Task> tasks = new ArrayList<>();
        for (File directory : new File("/proc/self/task").listFiles()) {
            try {
                tasks.add(new Task(Files.readAllLines(directory.toPath().resolve("status"))));
            } catch (IOException _) {
                // The thread ended after the listing.
            }
        }
        return tasks.stream()
                .filter(task -> task.status("Name").startsWith("interlock"))
                .toList();
    }
}
