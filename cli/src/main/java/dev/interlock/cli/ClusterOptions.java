package dev.interlock.cli;

import dev.interlock.node.TransportChoice;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The options of every command that starts node processes. */
final class ClusterOptions {
    @Option(names = "--transport", paramLabel = "T", description = "One of ${COMPLETION-CANDIDATES}. Default: auto.")
    TransportChoice transport = TransportChoice.AUTO;

    @Option(
            names = "--jvm-option",
            paramLabel = "OPTION",
            description = "An option for each node's JVM; may be repeated. -Dinterlock.trace=true shows stack traces.")
    List<String> jvmOptions = new ArrayList<>();
}
