package dev.interlock.cli.script;

import dev.interlock.node.Config;
import dev.interlock.node.TransportChoice;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.logging.Level;
import java.util.logging.Logger;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The {@code script} subcommand. */
@Command(
        name = "script",
        description = "Play lock scenarios on real nodes, and print each step's outcome. See docs/scripts.md.")
public final class ScriptCommand implements Callable<Integer> {
    /** Held here, since a logger that nothing refers to forgets its level. */
    private static final Logger NODES_LOG = Logger.getLogger("dev.interlock");

    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    private CommandSpec spec;

    @Option(names = "--nodes", paramLabel = "N", description = "Nodes, from 1 to 64. Default: 3.")
    int nodes = 3;

    @Option(names = "--transport", paramLabel = "T", description = "One of ${COMPLETION-CANDIDATES}. Default: auto.")
    TransportChoice transport = TransportChoice.AUTO;

    @Option(names = "--no-delegation", description = "Cache no grants. The outcomes are the same.")
    boolean noDelegation;

    @Parameters(arity = "1..*", paramLabel = "FILE", description = "Scenarios, with lines such as: A lock t1 Share")
    List<Path> files = new ArrayList<>();

    @Override
    public Integer call() throws IOException {
        CommandLine command = spec.commandLine();
        if (nodes < 1 || nodes > Config.MAX_NODES) {
            throw new ParameterException(command, "--nodes must be from 1 to " + Config.MAX_NODES + ", not " + nodes);
        }
        List<Scenario> scenarios = new ArrayList<>();
        for (Path file : files) {
            if (!scenarios.addAll(Parser.read(file))) {
                command.getErr().println(file + " has no steps to play");
            }
        }
        // Each node would announce each peer, and mourn it at the end. A real failure arrives as an exception.
        NODES_LOG.setLevel(Level.SEVERE);
        try (EmbeddedNodes embedded = EmbeddedNodes.start(nodes, transport, !noDelegation)) {
            Player player =
                    new Player(new Cluster(embedded.nodes(), Thread::yield), command.getOut(), command.getErr());
            scenarios.forEach(player::play);
        }
        return ExitCode.OK;
    }
}
