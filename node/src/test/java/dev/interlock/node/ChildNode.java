package dev.interlock.node;

import dev.interlock.api.LockMode;
import dev.interlock.api.Node;
import dev.interlock.api.Resource;
import dev.interlock.api.Session;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Node 2 of two, in a JVM of its own. It takes one lock, says so, and runs until its input ends. */
final class ChildNode {
    static final String NATIVE_ACCESS = "--enable-native-access=ALL-UNNAMED";
    static final String OPENS = "--add-opens java.base/jdk.internal.misc=ALL-UNNAMED";
    static final long KEY = 42;
    static final String HOLDING = "holding";

    private ChildNode() {}

    /** The child's errors come with its output. */
    static Process launch(TestCluster cluster, TransportChoice transport, List<String> jvmArguments, int... cores)
            throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(
                List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Djava.util.logging.config.file=/dev/null"));
        command.addAll(jvmArguments);
        command.addAll(List.of(Main.class.getName(), cluster.directory().toString(), transport.name()));
        command.addAll(List.of("" + cluster.port(1), "" + cluster.port(2)));
        for (int core : cores) {
            command.add("" + core);
        }
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
        Process child = builder.start();
        cluster.own(() -> child.destroyForcibly().waitFor());
        return child;
    }

    static List<String> onClasspath(String flags) {
        List<String> arguments = new ArrayList<>(List.of("-cp", System.getProperty("java.class.path")));
        arguments.addAll(words(flags));
        return arguments;
    }

    static List<String> words(String flags) {
        return flags.isEmpty() ? List.of() : List.of(flags.split(" "));
    }

    /** A class apart, since the child has no test library on its module path. */
    static final class Main {
        private Main() {}

        static void main(String[] arguments) throws IOException {
            Config.Builder config = Config.builder()
                    .nodeId(2)
                    .directory(Path.of(arguments[0]))
                    .transport(TransportChoice.valueOf(arguments[1]))
                    .node(1, "127.0.0.1", Integer.parseInt(arguments[2]))
                    .node(2, "127.0.0.1", Integer.parseInt(arguments[3]))
                    .lmsCores(List.of(arguments).stream()
                            .skip(4)
                            .map(Integer::valueOf)
                            .toList())
                    .cacheBlocks(64)
                    .maxSessions(64)
                    .maxLocks(1024);
            try (Node node = Interlock.start(config.build());
                    Session session = node.openSession()) {
                session.lock(Resource.advisory(KEY), LockMode.EXCLUSIVE);
                System.out.println(HOLDING);
                System.in.readAllBytes();
            } catch (StartException e) {
                System.out.println(e.getMessage());
            }
        }
    }
}
