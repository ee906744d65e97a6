package dev.interlock.cli;

import dev.interlock.bench.Bench;
import dev.interlock.bench.CaseName;
import dev.interlock.bench.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import picocli.CommandLine.Unmatched;

@Command(name = "bench", description = "Time locks and blocks between node processes, beside the bare transport.")
final class BenchCommand implements Callable<Integer> {
    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    private CommandSpec spec;

    @Mixin
    ClusterOptions options = new ClusterOptions();

    @Option(names = "--json", paramLabel = "FILE", description = "Write the results here too.")
    @Nullable
    Path json;

    @Option(names = "--seconds", paramLabel = "S", description = "How long to measure each case. Default: 3.")
    Duration time = Duration.ofSeconds(3);

    @Option(
            names = "--warm-up",
            paramLabel = "S",
            description = "The longest warm-up of a case. It ends sooner once the code is compiled. Default: 120.")
    Duration warmUp = Duration.ofMinutes(2);

    @Parameters(paramLabel = "CASE", description = "Any of ${COMPLETION-CANDIDATES}. Default: all but the last.")
    List<CaseName> cases = new ArrayList<>();

    @Unmatched
    List<String> unknown = new ArrayList<>();

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (!unknown.isEmpty()) {
            String problem = "'" + unknown.getFirst() + "' is not an option, nor one of " + List.of(CaseName.values());
            throw new ParameterException(spec.commandLine(), problem);
        }
        if (json != null && !canWrite(json)) {
            throw new ParameterException(spec.commandLine(), "--json can't write to " + json);
        }
        Bench bench = new Bench(options.transport, options.jvmOptions, warmUp, time);
        Report report = new Report(spec.commandLine().getOut());
        for (CaseName name : cases.isEmpty() ? CaseName.defaults() : cases) {
            report.add(bench.run(name));
            if (json != null) {
                Files.writeString(json, report.toJson());
            }
        }
        return ExitCode.OK;
    }

    /** Only opening the file tells for sure. An earlier result in it stays until there is a new one. */
    private static boolean canWrite(Path file) {
        try {
            boolean existed = Files.exists(file);
            Files.newOutputStream(file, StandardOpenOption.CREATE, StandardOpenOption.APPEND)
                    .close();
            return existed || Files.deleteIfExists(file);
        } catch (IOException _) {
            return false;
        }
    }
}
