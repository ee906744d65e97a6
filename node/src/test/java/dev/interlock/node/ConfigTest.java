package dev.interlock.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ConfigTest {
    private static final String HOST = "127.0.0.1";

    private final Config.Builder builder =
            Config.builder().nodeId(7).node(7, HOST, 7407).directory(Path.of("data"));

    static Stream<Arguments> mistakes() {
        return Stream.of(
                mistake("node.id: 2 is not among the declared nodes [7]", b -> b.nodeId(2)),
                mistake("nodes: the id 7 is declared twice", b -> b.node(7, HOST, 1)),
                mistake("nodes: 3 and 7 have one address, 127.0.0.1:7407", b -> b.node(3, HOST, 7407)),
                mistake("nodes: an id is from 0 to 65535, not -1", b -> b.node(-1, HOST, 1)),
                mistake("nodes: an id is from 0 to 65535, not 65536", b -> b.node(65_536, HOST, 1)),
                mistake("nodes: node 1 has the wildcard address", b -> b.node(1, "0.0.0.0", 1)),
                mistake("nodes: node 1 has the wildcard address", b -> b.node(1, "::", 1)),
                mistake("nodes: node 1's host '[oops' is unknown", b -> b.node(1, "[oops", 1)),
                mistake("nodes: node 1 has no host", b -> b.node(1, " ", 1)),
                mistake("nodes: node 1's port must be from 1 to 65535, not 0", b -> b.node(1, HOST, 0)),
                mistake("nodes: node 1's port must be from 1 to 65535, not 70000", b -> b.node(1, HOST, 70_000)),
                mistake(
                        "nodes: a cluster has at most 64, not 65",
                        b -> IntStream.range(100, 164).forEach(id -> b.node(id, HOST, id))),
                mistake("lanes: must be from 1 to 64, not 0", b -> b.lanes(0)),
                mistake("lanes: must be from 1 to 64, not 65", b -> b.lanes(65)),
                mistake("cache.blocks: must be at least 16", b -> b.lanes(2).cacheBlocks(15)),
                mistake(
                        "lms.cores: must give one core for each",
                        b -> b.lanes(2).lmsCores(List.of(0))),
                mistake("lms.cores: [0, 0] repeats a core", b -> b.lanes(2).lmsCores(List.of(0, 0))),
                mistake("lms.cores: this process may run on", b -> b.lmsCores(List.of(99_999))),
                mistake("sessions.max: must be from 1 to 1000000", b -> b.maxSessions(1_000_001)),
                mistake("locks.max: must be from 1 to 16777216", b -> b.maxLocks(0)),
                mistake(
                        "locks.cached: must be from 0 to locks.max (9)",
                        b -> b.maxLocks(9).cachedLocks(10)),
                mistake("spin: must be from 0", b -> b.spin(Duration.ofNanos(-1))),
                mistake("deadlock.delay: must be from 0", b -> b.deadlockDelay(Duration.ofSeconds(Long.MAX_VALUE))),
                mistake("join.timeout: must be more than zero", b -> b.joinTimeout(Duration.ZERO)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("mistakes")
    void namesTheSettingThatIsWrong(String message, Consumer<Config.Builder> mistake) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> {
                    mistake.accept(builder);
                    builder.build();
                })
                .withMessageStartingWith(message);
    }

    @Test
    void namesTheSettingThatIsMissing() {
        Config.Builder empty = Config.builder();
        assertThatIllegalArgumentException().isThrownBy(empty::build).withMessage("node.id: is required");
        assertThatIllegalArgumentException().isThrownBy(empty.nodeId(1)::build).withMessage("directory: is required");
        assertThatIllegalArgumentException()
                .isThrownBy(empty.directory(Path.of("data"))::build)
                .withMessageStartingWith("nodes: is required");
    }

    @Test
    void cachedLocksFollowASmallLimitByDefault() {
        assertThat(builder.build().cachedLocks()).isEqualTo(65_536);
        assertThat(builder.maxLocks(100).build().cachedLocks()).isEqualTo(100);
        assertThat(builder.cachedLocks(0).build().cachedLocks()).isZero();
    }

    @Test
    void sortsItsNodesAndIgnoresLaterChangesToItsBuilder() {
        Config config = builder.node(65_535, HOST, 1).node(0, HOST, 2).build();
        builder.node(3, HOST, 3);
        assertThat(config.nodeIds()).containsExactly(0, 7, 65_535);
    }

    private static Arguments mistake(String message, Consumer<Config.Builder> mistake) {
        return Arguments.of(message, mistake);
    }
}
