package dev.interlock.testkit.simulation.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.interlock.api.Counter;
import dev.interlock.engine.codec.Kind;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SimulationTest {
    private static final int SAMPLE = 2000;

    @Test
    void aSampleOfSeedsKeepsEveryPromiseAndReachesEveryPath() {
        Coverage coverage = new Coverage();
        LongStream.rangeClosed(1, SAMPLE).mapToObj(Simulation::run).forEach(coverage::add);

        Stream<String> counters = Arrays.stream(Counter.values()).map(Counter::name);
        Stream<String> messages = Arrays.stream(Kind.values())
                .filter(kind -> kind.value() >= Kind.ACQUIRE.value() && kind != Kind.NULL_VAL)
                .map(Kind::name);
        Stream<String> outcomes = Stream.of(
                "Locked",
                "Pinned",
                "Refused",
                "FullCache",
                "FullQuota",
                "FullChannel",
                "CancelledException",
                "DeadlockException",
                "LockWhilePinnedException",
                "NoSuchBlockException",
                "TimedOutException");
        assertThat(Stream.of(counters, messages, outcomes).flatMap(paths -> paths))
                .allSatisfy(path -> assertThat(coverage.count(path)).as(path).isGreaterThan(100));
    }

    @Test
    void aSeedReplaysExactly() {
        List<Long> digests = digests();
        assertThat(digests).doesNotHaveDuplicates().isEqualTo(digests());
    }

    private static List<Long> digests() {
        return LongStream.rangeClosed(1, 30)
                .mapToObj(seed -> Simulation.run(seed).digest())
                .toList();
    }
}
