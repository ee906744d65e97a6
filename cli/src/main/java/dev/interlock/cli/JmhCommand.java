package dev.interlock.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.openjdk.jmh.runner.NoBenchmarksException;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "jmh", description = "Run the JMH benchmarks.")
final class JmhCommand implements Callable<Integer> {
    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    private CommandSpec spec;

    @Parameters(
            paramLabel = "JMH_ARGUMENT",
            description = "Patterns that choose benchmarks, and JMH's options, such as -l to list or -prof gc.")
    List<String> arguments = new ArrayList<>();

    @Override
    public Integer call() throws RunnerException {
        try {
            run(new CommandLineOptions(arguments.toArray(String[]::new)));
            return ExitCode.OK;
        } catch (CommandLineOptionException problem) {
            throw new ParameterException(spec.commandLine(), problem.getMessage());
        } catch (NoBenchmarksException _) {
            throw new ParameterException(spec.commandLine(), "no benchmark matches; -l lists them");
        }
    }

    private static void run(CommandLineOptions options) throws RunnerException {
        Runner runner = new Runner(
                new OptionsBuilder().parent(options).shouldFailOnError(true).build());
        if (options.shouldList() || options.shouldListWithParams()) {
            runner.listWithParams(options);
        } else if (options.shouldListProfilers()) {
            options.listProfilers();
        } else {
            runner.run();
        }
    }
}
