package dev.interlock.testkit.simulation.soak;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.interlock.api.BlockReader;
import dev.interlock.engine.codec.Kind;
import dev.interlock.engine.codec.MessageEncoder;
import dev.interlock.testkit.simulation.Message;
import dev.interlock.testkit.simulation.Tap;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The network misbehaves in one way, and some seed must be caught by the checker that is there for it. */
class PlantedFaultTest {
    private static final int SEEDS = 1000;
    private static final int TRY_FLAG = 1;

    record Fault(String name, Class<?> checker, Kind kind, Tap effect) implements Tap {
        @Override
        public boolean passes(Message message) {
            return message.kind() != kind || effect.passes(message);
        }

        @Override
        public String toString() {
            return name;
        }
    }

    static Stream<Fault> faults() {
        Tap lose = _ -> false;
        return Stream.of(
                new Fault("a refusal becomes a grant", Exclusion.class, Kind.REFUSE, edit(m -> m.kind(Kind.GRANT))),
                new Fault(
                        "an invalidation becomes a downgrade",
                        Exclusion.class,
                        Kind.REVOKE,
                        edit(m -> m.mode((byte) 1))),
                new Fault("a block is damaged", FreshReads.class, Kind.REPLY, PlantedFaultTest::damageBlock),
                new Fault("a block loses its version", FreshReads.class, Kind.REPLY, edit(m -> m.stamp(0))),
                new Fault("a block goes missing", Existence.class, Kind.REPLY, edit(m -> m.kind(Kind.MISSING))),
                new Fault("a grant is lost", Progress.class, Kind.GRANT, lose),
                new Fault("a suspicion is lost", Progress.class, Kind.SUSPECT, lose),
                new Fault("a release is lost", Leftovers.class, Kind.RELEASE, PlantedFaultTest::sparesMostReleases),
                new Fault(
                        "a try's grant becomes a refusal", FairRefusals.class, Kind.GRANT, PlantedFaultTest::refuseTry),
                new Fault("a grant becomes a refusal", DueOutcomes.class, Kind.GRANT, edit(m -> m.kind(Kind.REFUSE))),
                new Fault(
                        "a denial becomes a confirmation",
                        TrueDeadlocks.class,
                        Kind.DENIED,
                        edit(m -> m.kind(Kind.CONFIRMED))),
                new Fault("a grant loses its SCN", RisingTokens.class, Kind.GRANT, edit(m -> m.scn(0))),
                new Fault("a BAST is lost", BastDelivery.class, Kind.BAST, lose));
    }

    @ParameterizedTest
    @MethodSource("faults")
    void aFaultIsCaughtAndItsSeedReplaysIt(Fault fault) {
        long seed = LongStream.rangeClosed(1, SEEDS)
                .filter(candidate -> failureOf(candidate, fault) instanceof AssertionError failure
                        && failure.getCause() instanceof Violation violation
                        && violation.checker.equals(fault.checker()))
                .findFirst()
                .orElseThrow();

        assertThat(failureOf(seed, fault))
                .hasMessageContaining("ci/soak " + seed + " 1")
                .hasMessage(failureOf(seed, fault).getMessage());
    }

    private static Throwable failureOf(long seed, Tap fault) {
        return catchThrowable(() -> Simulation.run(seed, fault));
    }

    private static Tap edit(Consumer<MessageEncoder> change) {
        return message -> {
            change.accept(message.edit());
            return true;
        };
    }

    private static boolean damageBlock(Message message) {
        if (message.hasBlock()) {
            message.block().putLong(BlockReader.BLOCK_BYTES / 2, -1);
        }
        return true;
    }

    private static boolean refuseTry(Message message) {
        if ((message.fields().flags() & TRY_FLAG) != 0) {
            message.edit().kind(Kind.REFUSE);
        }
        return true;
    }

    /** With few lost, a run often gets to its end before anyone waits for one. */
    private static boolean sparesMostReleases(Message message) {
        return message.fields().mode() != 0 || message.fields().request() % 16 != 0;
    }
}
