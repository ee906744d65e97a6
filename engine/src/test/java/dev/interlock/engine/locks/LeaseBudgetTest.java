package dev.interlock.engine.locks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashSet;
import java.util.SequencedSet;
import org.junit.jupiter.api.Test;

class LeaseBudgetTest {
    private static final int LIMIT = 65_536;

    private final LeaseBudget budget = new LeaseBudget(LIMIT);
    private final SequencedSet<Long> cached = new LinkedHashSet<>();

    @Test
    void growsToAWorkingSetAndShrinksWhenKeysStopComingBack() {
        int smallest = budget.get();
        missesOver(0, 50_000);
        assertThat(budget.get()).isEqualTo(smallest);

        missesOver(0, 50_000);
        missesOver(0, 50_000);
        assertThat(missesOver(0, 50_000)).isZero();
        assertThat(budget.get()).isLessThanOrEqualTo(LIMIT);

        missesOver(1_000_000, 3_000_000);
        assertThat(budget.get()).isEqualTo(smallest);
    }

    private int missesOver(long from, long to) {
        int misses = 0;
        for (long key = from; key < to; key++) {
            if (!cached.contains(key)) {
                misses++;
                budget.onLeased(key, 1);
                while (cached.size() >= budget.get()) {
                    budget.onEvicted(cached.removeFirst(), 1);
                }
                cached.add(key);
            }
        }
        return misses;
    }
}
