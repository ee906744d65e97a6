package dev.interlock.cli;

import dev.interlock.bench.CaseName;
import dev.interlock.cli.demo.DemoNode;
import dev.interlock.cli.script.ScriptCommand;
import dev.interlock.node.TransportChoice;
import java.time.Duration;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** The {@code interlock} command. It exits with 2 after bad arguments, and with 1 after any other failure. */
@Command(name = "interlock", description = "Cluster-wide locks and a coherent block cache.")
public final class Main {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    private Main() {}

    public static void main(String[] arguments) {
        System.exit(commandLine(DemoNode.class).execute(arguments));
    }

    static CommandLine commandLine(Class<? extends DemoNode> demoProgram) {
        return new CommandLine(new Main())
                .addSubcommand(new DemoCommand(demoProgram))
                .addSubcommand(new BenchCommand())
                .addSubcommand(new ScriptCommand())
                .addSubcommand(new CommandLine(new JmhCommand()).setUnmatchedOptionsArePositionalParams(true))
                .registerConverter(Duration.class, Arguments::seconds)
                .registerConverter(TransportChoice.class, Arguments.oneOf(TransportChoice.values()))
                .registerConverter(CaseName.class, Arguments.oneOf(CaseName.values()))
                .setParameterExceptionHandler(Main::rejectArguments)
                .setExecutionExceptionHandler(Main::reportFailure);
    }

    private static int rejectArguments(ParameterException problem, String[] arguments) {
        CommandLine command = problem.getCommandLine();
        String name = command.getCommandSpec().qualifiedName();
        command.getErr().println(name + ": " + problem.getMessage() + " (see " + name + " --help)");
        return ExitCode.USAGE;
    }

    private static int reportFailure(Exception failure, CommandLine command, ParseResult parsed) {
        String message = Objects.requireNonNullElse(failure.getMessage(), failure.toString());
        command.getErr().println(command.getCommandSpec().qualifiedName() + ": " + message);
        return ExitCode.SOFTWARE;
    }
}
