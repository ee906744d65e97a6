package dev.interlock.cli.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlayerTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "scenario s\nA lock t1 Share\nB lock t1 RowExclusive\nA commit\n",
                "\uFEFFscenario s\r\nA lock t1 Share\r\nB lock t1 RowExclusive\r\nA commit",
                "scenario s\rA lock t1 Share\rB lock t1 RowExclusive\rA commit\r",
                "\n  scenario\ts \n\n\tA  lock\u00A0t1\tShare \nB lock t1 RowExclusive\n \nA commit\n\n\n",
                "# title\nscenario s # why\nA lock t1 Share # first\n  # aside\nB lock t1 RowExclusive\nA commit",
                "SCENARIO s\nA LOCK T1 SHARE\nB Lock t1 rowexclusive\nA Commit",
                "scenario s\nA lock t1 Share => refused\nB lock t1 RowExclusive=>\nA commit => anything at all"
            })
    void aFileMayBeSavedInManyWays(String text) {
        assertThat(play(text)).isEqualTo("""
                scenario s
                A lock t1 Share => granted
                B lock t1 RowExclusive => waits
                A commit => ok, wakes B

                """);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            A grab t1 Share                   | 'grab' is not a verb; use one of [lock, try,
            A lock t1 Shared                  | 'Shared' is not a mode; use one of [AccessShare,
            A lock x1 Share                   | 'x1' is not a resource
            A lock t-1 Share                  | 't-1' is not a resource
            A lock t4294967296 Share          | is out of range
            A lock a9223372036854775808 Share | is out of range
            A lock t1                         | expected 'A lock RESOURCE MODE'
            A lock t1 Share granted           | expected 'A lock RESOURCE MODE'
            A commit now                      | expected 'A commit'
            drain A                           | expected 'drain'
            a commit                          | a session from A to Z
            A                                 | a session from A to Z
            => ok                             | a session from A to Z
            scenario                          | a scenario needs a name
            A\0 commit                        | save the file as UTF-8
            """)
    void aMalformedLineIsNamed(String line, String problem) {
        assertThatThrownBy(() -> Parser.parse("test.trace", "scenario s\n\n" + line + "\ndrain"))
                .hasMessageStartingWith("test.trace: line 3: ")
                .hasMessageContaining(problem);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            B commit        | it is waiting for a lock
            B try t2 Share  | it is waiting for a lock
            A rollback      | no savepoint is open
            A keep          | no savepoint is open
            A cancel        | it has no waiting request
            """)
    void aStepThatMakesNoSenseIsNamed(String step, String problem) {
        assertThatThrownBy(() -> play("A lock t1 Exclusive\nB lock t1 Share\n" + step))
                .hasMessageStartingWith("test.trace: line 3: can't play '" + step + "': " + problem);
    }

    @Test
    void aScenarioWithNoDrainLeavesNothingForTheNext() {
        assertPlays("""
                scenario untidy
                A hold a1 Exclusive => granted
                A savepoint => ok
                B hold a1 Exclusive => waits
                C lock a1 Share => waits

                scenario next
                C try a1 Exclusive => granted
                A drop a1 Exclusive => not-held

                """);
    }

    @Test
    void anyLettersAndNumbersWillDo() {
        assertPlays("""
                Z lock t4294967295 Exclusive => granted
                Q lock a4294967295 Exclusive => granted
                Q hold a-9223372036854775808 Share => granted
                M lock t0 AccessExclusive => granted
                Y lock t4294967295 Share => waits
                B lock t4294967295 Share => waits
                Z commit => ok, wakes B Y

                """);
    }

    /** B and C are both younger than A, so each of the two cycles costs its own victim. */
    @Test
    void oneStepMayCostSeveralVictimsWhoKeepTheirOtherLocks() {
        assertPlays("""
                A lock t1 Exclusive => granted
                B lock t2 Share => granted
                C lock t2 Share => granted
                B lock t1 Share => waits
                C lock t1 Share => waits
                A lock t2 Exclusive => deadlock
                B commit => ok
                C commit => ok, wakes A
                drain => ok

                """);
    }

    private static void assertPlays(String recording) {
        assertThat(play(recording)).isEqualTo(recording);
    }

    private static String play(String text) {
        return Recordings.onThreeSimulatedNodes(cluster -> Recordings.play(cluster, text));
    }
}
