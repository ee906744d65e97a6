package dev.interlock.ffm;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.lang.foreign.GroupLayout;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.PaddingLayout;
import java.lang.foreign.StructLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Has gcc confirm every size, offset and constant in the bindings against this machine's headers. */
class LayoutTest {
    @ParameterizedTest
    @CsvSource({"libc, LibC", "verbs, Verbs"})
    void bindingsAgreeWithC(String library, String headerClass) throws Exception {
        requireHeaders(library);
        String prefix = "dev.interlock.ffm." + library + ".";
        List<String> claims = new ArrayList<>();
        for (String line : Files.readAllLines(Path.of("src/jextract", library + ".includes"))) {
            String kind = line.replaceAll("--include-| .*", "");
            String name = line.substring(line.indexOf(' ') + 1);
            switch (kind) {
                case "struct", "union" -> claims.addAll(claims(kind + " " + name, layoutOf(prefix + name)));
                case "typedef" -> claims.addAll(claims(name, layoutOf(prefix + name)));
                case "constant" -> claims.add("(int) " + name + " == " + call(prefix + headerClass, name));
                default -> {}
            }
        }

        assertThat(claims).hasSizeGreaterThan(20);
        assertThat(objections(library, claims)).isEmpty();
    }

    @Test
    void aWrongLayoutIsCaught() throws Exception {
        requireHeaders("libc");
        GroupLayout notPacked = MemoryLayout.structLayout(
                JAVA_INT.withName("events"), MemoryLayout.paddingLayout(4), JAVA_LONG.withName("data"));

        assertThat(objections("libc", claims("struct epoll_event", notPacked)))
                .contains("offsetof(struct epoll_event, data) == 8");
    }

    private static void requireHeaders(String library) throws Exception {
        String objections = objections(library, List.of());
        assumeTrue(
                objections.isEmpty() || Objects.equals(System.getenv("CI"), "true"),
                "needs gcc and libibverbs-dev: " + objections);
    }

    private static GroupLayout layoutOf(String className) throws ReflectiveOperationException {
        return (GroupLayout) call(className, "layout");
    }

    private static Object call(String className, String method) throws ReflectiveOperationException {
        return Class.forName(className).getMethod(method).invoke(null);
    }

    private static List<String> claims(String type, GroupLayout layout) {
        List<String> claims = new ArrayList<>(List.of("sizeof(" + type + ") == " + layout.byteSize()));
        addMembers(claims, type, "", 0, layout);
        return claims;
    }

    private static void addMembers(List<String> claims, String type, String path, long start, GroupLayout group) {
        long offset = start;
        for (MemoryLayout member : group.memberLayouts()) {
            String name = member.name().orElse("");
            boolean anonymous = member instanceof PaddingLayout || name.startsWith("$anon");
            if (!anonymous) {
                claims.add("offsetof(%s, %s) == %d".formatted(type, path + name, offset));
                claims.add("sizeof(((%s *) 0)->%s) == %d".formatted(type, path + name, member.byteSize()));
            }
            if (member instanceof GroupLayout inner) {
                addMembers(claims, type, anonymous ? path : path + name + ".", offset, inner);
            }
            offset += group instanceof StructLayout ? member.byteSize() : 0;
        }
    }

    /** Returns what gcc says against the claims, which is nothing if they all hold. */
    private static String objections(String library, List<String> claims) throws IOException, InterruptedException {
        Path source = Path.of("target", library + "-layouts.c");
        List<String> lines = new ArrayList<>(List.of("#include <" + library + ".h>", "#include <stddef.h>"));
        claims.forEach(claim -> lines.add("_Static_assert(" + claim + ", \"" + claim + "\");"));
        Files.write(source, lines);

        Process gcc = new ProcessBuilder("env", "gcc", "-w", "-fsyntax-only", "-Isrc/jextract", source.toString())
                .redirectErrorStream(true)
                .start();
        String output = new String(gcc.getInputStream().readAllBytes(), UTF_8);
        return gcc.waitFor() == 0 ? "" : "gcc failed: " + output;
    }
}
