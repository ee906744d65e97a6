package dev.interlock.testkit.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.interlock.api.BlockReader;
import dev.interlock.api.BlockWriter;
import dev.interlock.api.Counter;
import dev.interlock.api.NoSuchBlockException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class BlockHazardsTest extends PlacedScript {
    private long block;

    @BeforeEach
    void createBlock() {
        block = create(holder, blockOf(master, 0), 1);
    }

    @Test
    void noWriteLandsBetweenTheCopyAndTheDrop() {
        Actor local = on(holder);
        BlockWriter pinned = local.pinToWrite(block);
        granted(local);
        Actor remote = waiting(on(requester).increment(block));
        whileHolding(holder, requester, () -> {
            pinned.putLong(0, 10);
            pinned.close();
            local.increment(block);
        });
        assertThat(granted(remote).seen).isEqualTo(10);
        assertThat(granted(local).seen).isEqualTo(11);
    }

    @Test
    void aWriterNoticesEachDowngrade() {
        Actor writer = on(holder);
        Actor reader = on(requester);
        for (long expected = 1; expected <= 3; expected++) {
            BlockReader pinned = reader.pinToRead(block);
            granted(reader);
            waiting(writer.increment(block));
            assertThat(pinned.getLong(0)).isEqualTo(expected);
            pinned.close();
            granted(writer);
        }
    }

    @Test
    void anInvalidationNeverOvertakesItsBlock() {
        Actor reader = on(requester);
        cluster.link(holder, requester).hold();
        BlockReader pinned = reader.pinToRead(block);
        cluster.settle();
        Actor writer = waiting(on(bystander()).increment(block));
        cluster.link(holder, requester).release();

        waiting(writer);
        assertThat(pinned.getLong(0)).isEqualTo(1);
        pinned.close();
        granted(writer);
        assertThat(readOn(requester, block)).isEqualTo(2);
    }

    @Test
    void aPendingReaderAndAnUpgraderBothFinish() {
        readOn(requester, block);
        BlockReader pinned = on(holder).pinToRead(block);
        cluster.settle();
        Actor upgrader = waiting(on(requester).increment(block));
        Actor pending = waiting(on(holder).read(block));
        pinned.close();

        granted(upgrader);
        assertThat(granted(pending).seen).isEqualTo(2);
    }

    @Test
    void theLoserOfTwoUpgradesIsSentTheWinnersVersion() {
        readOn(requester, block);
        long shipped = cluster.count(Counter.BLOCKS_SHIPPED);
        Actor one = on(requester).increment(block);
        Actor other = on(holder).increment(block);

        assertThat(List.of(granted(one).seen, granted(other).seen)).containsExactlyInAnyOrder(1L, 2L);
        assertThat(cluster.count(Counter.BLOCKS_SHIPPED) - shipped).isEqualTo(requester == holder ? 0 : 1);
    }

    @Test
    void anEvictionThatCrossesAForwardLosesNothing() {
        readOn(bystander(), block);
        for (int i = 1; i < FRAMES; i++) {
            create(holder, blockOf(holder, i), 0);
        }
        Actor reader = on(requester);
        Actor evictor = on(holder);
        whileHolding(master, holder, () -> {
            reader.read(block);
            cluster.settle();
            evictor.create(blockOf(holder, FRAMES));
        });
        assertThat(granted(reader).seen).isEqualTo(1);
        granted(evictor);
        assertThat(cluster.node(holder).count(Counter.BLOCKS_DROPPED)).isEqualTo(1);
    }

    @Test
    void aLaneParksARevocationAndServesThePinsSession() {
        long second = create(requester, blockOf(master, 1), 5);
        Actor pinner = on(holder);
        BlockWriter pinned = pinner.pinToWrite(block);
        granted(pinner);
        Actor reader = waiting(on(requester).read(block));

        assertThat(granted(pinner.read(second)).seen).isEqualTo(5);
        waiting(reader);
        pinned.close();
        granted(reader);
    }

    @Test
    void aSessionPinsAgainPastAPendingRevocation() {
        Actor pinner = on(holder);
        BlockReader pinned = pinner.pinToRead(block);
        granted(pinner);
        Actor writer = waiting(on(requester).increment(block));

        BlockReader again = pinner.pinToRead(block);
        assertThat(again.isPinned()).isTrue();
        pinned.close();
        waiting(writer);
        again.close();
        granted(writer);
    }

    @Test
    void noPeerCachesZerosForANewBlock() {
        long extension = blockOf(master, 1);
        Actor reader = on(requester);
        assertThat(failureOf(reader.read(extension))).isInstanceOf(NoSuchBlockException.class);

        BlockWriter created = on(holder).create(extension);
        cluster.settle();
        waiting(reader.read(extension));
        created.putLong(0, 9);
        created.close();
        assertThat(granted(reader).seen).isEqualTo(9);
    }

    @Test
    void aCreateThatIsGrantedAsItsSessionClosesErasesNothing() {
        BlockWriter pinned = on(holder).pinToWrite(block);
        cluster.settle();
        Actor creator = on(requester);
        creator.create(block);
        waiting(creator);
        long pins = pinsOn(requester);
        pinned.close();

        // The lane counts the pin as it grants it, and the session mostly hears in a later step.
        while (pinsOn(requester) == pins) {
            cluster.step();
        }
        boolean heard = creator.state == Actor.State.GRANTED;
        creator.session.close();
        assertThat(readOn(holder, block)).isEqualTo(heard ? 0 : 1);
    }

    @Test
    void aLateWriteCannotLandInAReusedFrame() {
        assertLateWriteMissesAfter(placement.equals(new Placement(0, 1, 2, true, true)) ? 66_000 : 2 * FRAMES);
    }

    /** The requester gives up on a block, and then takes and frees a frame for another, again and again. */
    private void assertLateWriteMissesAfter(int reuses) {
        long other = create(bystander(), blockOf(requester, 1), 0);
        Actor near = on(requester);
        Actor far = on(bystander());
        cluster.link(holder, requester).hold();
        near.read(block);
        cluster.settle();
        near.session.cancel();
        cluster.settle();
        for (int i = 0; i < reuses; i++) {
            granted(near.increment(other));
            granted(far.increment(other));
        }
        BlockReader pinned = near.pinToRead(other);
        granted(near);
        cluster.link(holder, requester).release();

        assertThat(readOn(requester, block)).isEqualTo(1);
        assertThat(pinned.getLong(0)).isEqualTo(2L * reuses);
    }

    private long pinsOn(int node) {
        return Stream.of(Counter.BLOCK_0_WAY, Counter.BLOCK_2_WAY, Counter.BLOCK_3_WAY)
                .mapToLong(cluster.node(node)::count)
                .sum();
    }
}
