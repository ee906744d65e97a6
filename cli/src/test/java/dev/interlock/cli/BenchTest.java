package dev.interlock.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BenchTest {
    @Test
    void everyDefaultCaseTakesItsPathAndGivesTheSpecifiedFields(@TempDir Path folder) throws IOException {
        Path json = folder.resolve("results.json");

        Outcome outcome = Outcome.of("bench", "--warm-up", "0.01", "--seconds", "0.01", "--json", json.toString());

        assertThat(outcome.err()).isEmpty();
        assertThat(outcome.status()).isZero();
        List<JsonObject> results = JsonParser.parseString(Files.readString(json)).getAsJsonArray().asList().stream()
                .map(JsonElement::getAsJsonObject)
                .toList();
        assertThat(results)
                .extracting(result -> result.get("case").getAsString())
                .containsExactly(
                        "lock-remote",
                        "block-2way",
                        "lock-cached",
                        "lock-cached-million",
                        "lock-handoff",
                        "lock-pipelined",
                        "deadlock");
        assertThat(results).allSatisfy(result -> {
            assertThat(result.keySet())
                    .containsExactly(
                            "case",
                            "transport",
                            "p50_ns",
                            "p99_ns",
                            "ops_per_s",
                            "bytes_per_op",
                            "baseline",
                            "baseline_p50_ns");
            assertThat(result.get("transport").getAsString()).isIn("shm", "tcp");
            assertThat(result.get("p50_ns").getAsDouble()).isPositive();
            assertThat(result.get("baseline_p50_ns").getAsDouble()).isPositive();
            assertThat(outcome.out()).contains(result.get("case").getAsString());
        });
    }
}
