package dev.interlock.verbs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.interlock.engine.spi.FramePool;
import dev.interlock.engine.spi.TransportUnavailableException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIf;
import org.junit.jupiter.api.io.TempDir;

/** Each reason for which the transport can't start, brought about for real. */
class UnavailableTest {
    @Test
    void noLibrary(@TempDir Path folder) throws Exception {
        Files.writeString(folder.resolve("libibverbs.so.1"), "not a library");

        assertThat(start(InetAddress.getLoopbackAddress(), "env", "LD_LIBRARY_PATH=" + folder))
                .contains("libibverbs.so.1 is missing", "ibverbs-providers");
    }

    @Test
    @DisabledIf("machineHasRdma")
    void noDevice() {
        assertThatThrownBy(() -> new VerbsTransport(InetAddress.getLoopbackAddress(), FramePool.allocate(1)))
                .isInstanceOf(TransportUnavailableException.class)
                .hasMessageMatching("(this machine has no RDMA device|libibverbs.so.1 is missing).*");
    }

    @Test
    @Tag("verbs")
    void noGidForTheAddress() {
        assertThatThrownBy(() -> new VerbsTransport(InetAddress.ofLiteral("127.0.0.9"), FramePool.allocate(1)))
                .isInstanceOf(TransportUnavailableException.class)
                .hasMessageContainingAll("127.0.0.9", SoftRoce.address().getHostAddress());
    }

    @Test
    @Tag("verbs")
    void tooLittleLockedMemory() throws Exception {
        assertThat(startWithLockedKib(64))
                .contains("limit is 64 KiB", "needs 1024 KiB", "ulimit -l 17408", "limits.conf");
        assertThat(startWithLockedKib(1024)).as("the same start, with enough").endsWith("started");
    }

    static boolean machineHasRdma() {
        return Files.exists(Path.of("/dev/infiniband"));
    }

    private static String startWithLockedKib(int limit) throws Exception {
        List<String> launcher = new ArrayList<>(List.of("prlimit", "--memlock=" + limit * 1024));
        if (System.getProperty("user.name").equals("root")) {
            // With this capability, no limit applies.
            launcher.addAll(List.of("setpriv", "--bounding-set=-ipc_lock"));
        }
        return start(SoftRoce.address(), launcher.toArray(String[]::new));
    }

    /** Starts a transport in a new JVM, and returns what that printed. */
    private static String start(InetAddress address, String... launcher) throws Exception {
        List<String> command = new ArrayList<>(List.of(launcher));
        command.add(System.getProperty("java.home") + "/bin/java");
        command.addAll(List.of("-XX:TieredStopAtLevel=1", "--enable-native-access=ALL-UNNAMED"));
        command.add("--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED");
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Starter.class.getName()));
        command.add(address.getHostAddress());
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }

    static final class Starter {
        private Starter() {}

        public static void main(String[] arguments) {
            try (var _ = new VerbsTransport(InetAddress.ofLiteral(arguments[0]), FramePool.allocate(128))) {
                System.out.println("started");
            } catch (TransportUnavailableException unavailable) {
                System.out.println(unavailable.getMessage());
            }
        }
    }
}
