package dev.interlock.cli;

import dev.interlock.bench.cluster.LocalCluster;
import dev.interlock.cli.demo.Demo;
import dev.interlock.cli.demo.DemoNode;
import dev.interlock.node.Config;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
        name = "demo",
        description = "Move money between accounts in shared blocks, from several processes, and check the books.")
final class DemoCommand implements Callable<Integer> {
    private static final int MOST_NODES_TO_OPTIMISE = 8;

    private final Class<? extends DemoNode> program;

    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    private CommandSpec spec;

    @Mixin
    ClusterOptions options = new ClusterOptions();

    @Option(names = "--nodes", paramLabel = "N", description = "Node processes, from 1 to 64. Default: 3.")
    int nodes = 3;

    @Option(names = "--seconds", paramLabel = "S", description = "How long to run. Default: 5.")
    Duration time = Duration.ofSeconds(5);

    DemoCommand(Class<? extends DemoNode> program) {
        this.program = program;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (nodes < 1 || nodes > Config.MAX_NODES) {
            throw new ParameterException(
                    spec.commandLine(), "--nodes must be from 1 to " + Config.MAX_NODES + ", not " + nodes);
        }
        try (LocalCluster cluster = LocalCluster.start(program, nodes, options.transport, jvmOptions())) {
            new Demo(cluster, spec.commandLine().getOut()).run(nodes, time);
        }
        return ExitCode.OK;
    }

    private List<String> jvmOptions() {
        List<String> all = new ArrayList<>(List.of("-Xmx96m", "-XX:+UseSerialGC"));
        if (nodes > MOST_NODES_TO_OPTIMISE || LocalCluster.EMULATED_CORES > 0) {
            // So many, or emulated, optimising compilers would take the whole run.
            all.add("-XX:TieredStopAtLevel=1");
        }
        all.addAll(options.jvmOptions);
        return all;
    }
}
