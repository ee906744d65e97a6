package dev.interlock.node;

import static dev.interlock.node.ChildNode.NATIVE_ACCESS;
import static dev.interlock.node.ChildNode.OPENS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.interlock.api.Node;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class JvmFlagsTest {
    private static final String PREFIX = "Interlock needs this on the java command line: ";

    @RegisterExtension
    final TestCluster cluster = new TestCluster();

    @ParameterizedTest
    @CsvSource({"''," + OPENS + " " + NATIVE_ACCESS, OPENS + "," + NATIVE_ACCESS, NATIVE_ACCESS + "," + OPENS})
    void theOnlyOutputIsTheMissingFlag(String given, String missing) throws IOException {
        assertThat(output(ChildNode.onClasspath(given))).containsExactly(PREFIX + missing);
    }

    @Test
    void theCheckComesBeforeCoresAreValidated() throws IOException {
        assertThat(output(ChildNode.onClasspath(OPENS), 0)).containsExactly(PREFIX + NATIVE_ACCESS);
    }

    @ParameterizedTest
    @EnumSource(names = {"SHM", "TCP"})
    void theFlagsNamedForTheModulePathAreEnough(TransportChoice transport) throws Exception {
        List<String> complaint = output(onModulePath(""));
        assertThat(complaint).singleElement().asString().startsWith(PREFIX).doesNotContain("ALL-UNNAMED");

        Future<Node> first = cluster.start(cluster.config(1, 1, 2));
        String flags = "--illegal-native-access=deny " + complaint.getFirst().substring(PREFIX.length());
        Process child = ChildNode.launch(cluster, transport, onModulePath(flags));
        assertThat(child.inputReader().readLine()).isEqualTo(ChildNode.HOLDING);
        assertThat(first.get().transportTo(2)).isEqualTo(transport.toString());
    }

    private List<String> output(List<String> jvmArguments, int... cores) throws IOException {
        return ChildNode.launch(cluster, TransportChoice.AUTO, jvmArguments, cores)
                .inputReader()
                .readAllLines();
    }

    /** The child's own class shares a package with the module, so it is patched in. */
    private static List<String> onModulePath(String flags) {
        List<String> entries = List.of(System.getProperty("java.class.path").split(File.pathSeparator));
        String tests = entries.stream()
                .filter(entry -> entry.endsWith("test-classes"))
                .findFirst()
                .orElseThrow();
        String modules = entries.stream()
                .filter(entry ->
                        Path.of(entry).getFileName().toString().matches("classes|(interlock|agrona|jspecify)-.*"))
                .collect(Collectors.joining(File.pathSeparator));
        return Stream.of(
                        ChildNode.words(flags),
                        List.of("--module-path", modules, "--add-modules", "dev.interlock.node"),
                        List.of("--patch-module", "dev.interlock.node=" + tests))
                .flatMap(List::stream)
                .toList();
    }
}
