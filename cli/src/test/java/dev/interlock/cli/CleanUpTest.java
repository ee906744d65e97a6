package dev.interlock.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Ends a running demo from outside. */
class CleanUpTest {
    @TempDir
    Path temporary;

    @TempDir
    Path logs;

    private Process demo;
    private List<ProcessHandle> nodes = List.of();

    @BeforeEach
    void startDemo() throws IOException {
        // Like a terminal's foreground job, it leads a process group and doesn't ignore SIGINT.
        demo = new ProcessBuilder(
                        "env",
                        "--default-signal=INT",
                        "setsid",
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED",
                        "-XX:-UsePerfData",
                        "-Djava.io.tmpdir=" + temporary,
                        "-classpath",
                        System.getProperty("java.class.path"),
                        Main.class.getName(),
                        "demo",
                        "--seconds=60")
                .redirectError(logs.resolve("err").toFile())
                .start();
        assertThat(demo.inputReader().lines().anyMatch(line -> line.endsWith("transfers")))
                .isTrue();
        nodes = demo.children().toList();
        assertThat(nodes).hasSize(3);
        assertThat(temporary).isNotEmptyDirectory();
    }

    @AfterEach
    void endDemo() {
        demo.destroyForcibly();
        nodes.forEach(ProcessHandle::destroyForcibly);
    }

    @Test
    void ctrlCLeavesNothing() throws Exception {
        new ProcessBuilder("bash", "-c", "kill -INT -- -" + demo.pid()).start().waitFor();

        assertThat(demo.waitFor()).isEqualTo(130);
        assertThat(nodes).noneMatch(ProcessHandle::isAlive);
        assertThat(temporary).isEmptyDirectory();
        assertThat(logs.resolve("err")).isEmptyFile();
    }

    @Test
    void aKilledParentLeavesNothing() throws Exception {
        demo.toHandle().destroyForcibly();

        // An orphan that has ended has no command, though it counts as alive until someone reaps it.
        while (nodes.stream().anyMatch(node -> node.info().command().isPresent())) {
            Thread.sleep(10);
        }
        assertThat(temporary).isEmptyDirectory();
    }

    @Test
    void aKilledNodeIsReportedOnce() throws Exception {
        nodes.getLast().destroyForcibly();

        assertThat(demo.waitFor()).isOne();
        assertThat(Files.readString(logs.resolve("err"))).hasLineCount(1).contains("ended with status 137");
        assertThat(nodes).noneMatch(ProcessHandle::isAlive);
        assertThat(temporary).isEmptyDirectory();
    }
}
