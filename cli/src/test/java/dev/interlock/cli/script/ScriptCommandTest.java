package dev.interlock.cli.script;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class ScriptCommandTest {
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @TempDir
    Path directory;

    @Test
    void printsTheRecordingsAndExplainsDeadlocksApart() throws IOException {
        String rules = Recordings.read("rules.trace");
        String file = write("rules", rules.replaceAll(" =>.*", ""));

        assertThat(run(file, file)).isZero();

        assertThat(out).hasToString(rules + rules);
        assertThat(err.toString())
                .contains("rules: line 77: deadlock detected; the victim is B")
                .contains("A waits for Exclusive on relation 2 of database 0, held by B");
    }

    @Test
    void aMalformedLineInAnyFileMeansThatNothingIsPlayed() throws IOException {
        assertThat(run(write("good", "A commit"), write("bad", "A commit\nA comit")))
                .isEqualTo(1);
        assertThat(out.toString()).isEmpty();
        assertThat(err.toString()).contains("bad: line 2: 'comit' is not a verb");
    }

    @Test
    void anEmptyFileIsPointedOut() throws IOException {
        assertThat(run("--nodes=1", write("empty", "# nothing\n"))).isZero();
        assertThat(out.toString()).isEmpty();
        assertThat(err.toString()).contains("empty has no steps to play");
    }

    @Test
    void aMissingFileIsNamed() {
        assertThat(run(directory.resolve("absent").toString())).isEqualTo(1);
        assertThat(err.toString()).contains("absent (No such file or directory)");
    }

    @Test
    void theNumberOfNodesIsChecked() throws IOException {
        assertThat(run("--nodes=0", write("good", "A commit"))).isEqualTo(2);
        assertThat(err.toString()).contains("--nodes must be from 1 to 64, not 0");
    }

    private String write(String name, String text) throws IOException {
        return Files.writeString(directory.resolve(name), text).toString();
    }

    private int run(String... arguments) {
        return new CommandLine(new ScriptCommand())
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(arguments);
    }
}
