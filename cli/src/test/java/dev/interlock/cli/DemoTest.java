package dev.interlock.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.interlock.cli.demo.Frauds;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DemoTest {
    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    void threeNodesKeepTheBooksRight(String transport) {
        Outcome outcome = Outcome.of("demo", "--transport", transport, "--seconds", "1");

        assertThat(outcome.err()).isEmpty();
        assertThat(outcome.status()).isZero();
        assertThat(outcome.out())
                .containsPattern("transport +" + transport)
                .containsPattern("[1-9][\\d,]* 0-way, [1-9][\\d,]* 2-way, [1-9][\\d,]* 3-way")
                .contains("p99", "256,000: correct");
    }

    @Test
    void aWrongTotalFails() {
        Outcome outcome = Outcome.of(Frauds.WrongTotal.class, "demo", "--nodes", "1", "--seconds", "0.1");

        assertThat(outcome.status()).isOne();
        assertThat(outcome.err()).isEqualTo("interlock demo: the total is wrong: 256,001, not 256,000\n");
    }

    @Test
    void aLostTransferFailsThoughTheTotalSurvives() {
        Outcome outcome = Outcome.of(Frauds.UnrecordedTransfer.class, "demo", "--nodes", "2", "--seconds", "0.1");

        assertThat(outcome.status()).isOne();
        assertThat(outcome.err()).hasLineCount(1).contains("account 7 is wrong");
    }
}
