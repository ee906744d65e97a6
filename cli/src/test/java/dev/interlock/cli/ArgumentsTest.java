package dev.interlock.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArgumentsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            dance                          | dance
            demo --nodes 0                 | from 1 to 64
            demo --nodes 65                | from 1 to 64
            demo --nodes three             | --nodes
            demo --seconds 0               | seconds above 0
            demo --seconds NaN             | seconds above 0
            demo --transport udp           | [auto, shm, verbs, tcp]
            bench lock-far                 | lock-remote, block-2way
            bench --json /no/such/out.json | write to /no/such/out.json
            bench --json /proc/out.json    | write to /proc/out.json
            jmh -zork                      | not a recognized option
            jmh NoSuchBenchmark            | no benchmark matches
            """)
    void aBadArgumentGetsOneLine(String arguments, String explanation) {
        Outcome outcome = Outcome.of(arguments.split(" "));

        assertThat(outcome.status()).isEqualTo(2);
        assertThat(outcome.err()).hasLineCount(1).contains(explanation);
        assertThat(outcome.out()).isEmpty();
    }
}
