package dev.interlock.shm;

import static dev.interlock.shm.Slab.NONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyedSlabTest {
    private static final int VALUE = 28;

    private record Key(long high, long low) {}

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void behavesLikeAMapWhileItGrowsAndShrinks(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        Map<Key, Integer> model = new HashMap<>();
        try (KeyedSlab slab = new KeyedSlab(32, 4)) {
            for (int step = 1; step <= 200_000; step++) {
                Key key = new Key(random.nextInt(100), (long) random.nextInt(100) << 32);
                int record = slab.find(key.high(), key.low());
                assertThat(record == NONE ? null : slab.getInt(record, VALUE)).isEqualTo(model.get(key));
                boolean filling = step / 50_000 % 2 == 0;
                if (record == NONE && filling) {
                    record = slab.insert(key.high(), key.low());
                    assertThat(slab.getInt(record, VALUE)).isZero();
                    slab.putInt(record, VALUE, step);
                    model.put(key, step);
                } else if (record != NONE && (!filling || random.nextInt(4) == 0)) {
                    slab.remove(record);
                    model.remove(key);
                }
                assertThat(slab.size()).isEqualTo(model.size());
            }
        }
    }

    @Test
    void staysInPlaceWithinItsReservedRoom() {
        try (KeyedSlab slab = new KeyedSlab(32, 1000)) {
            long address = slab.at(NONE, 0);
            for (int key = 0; key < 100_000; key++) {
                slab.insert(key, 0);
                if (key >= 999) {
                    slab.remove(slab.find(key - 999, 0));
                }
            }
            assertThat(slab.at(NONE, 0)).isEqualTo(address);
            assertThatThrownBy(() -> slab.high(1001 * 4)).isInstanceOf(AssertionError.class);
        }
    }

    @Test
    void assertsThatARecordIsItsOwn() {
        try (KeyedSlab slab = new KeyedSlab(32, 4)) {
            assertThatThrownBy(() -> slab.high(5)).isInstanceOf(AssertionError.class);
            assertThatThrownBy(() -> slab.high(-4)).isInstanceOf(AssertionError.class);
        }
    }

    @Test
    void isIntactAfterItFailsToGrow() {
        // The pages of a record are never touched, so this is quick.
        try (Slab slab = new Slab(1 << 30, 7)) {
            for (int i = 0; i < 7; i++) {
                slab.allocate();
            }
            assertThatThrownBy(slab::allocate).isInstanceOf(ArithmeticException.class);
            assertThatThrownBy(slab::allocate).isInstanceOf(ArithmeticException.class);
            assertThat(slab.size()).isEqualTo(7);
        }
    }

    @Test
    void findsNothingOnceClosed() {
        KeyedSlab slab = new KeyedSlab(32, 4);
        slab.insert(1, 2);
        slab.close();
        assertThat(slab.find(1, 2)).isEqualTo(NONE);
    }
}
