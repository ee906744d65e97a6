package dev.interlock.engine.directory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.interlock.api.Resource;
import java.util.Arrays;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

class ShardsTest {
    private static final int NODES = 4;
    private static final int LANES = 4;

    private final Shards shards = new Shards(1, NODES, LANES);

    @Test
    void spreadsRegularKeysEvenlyOverMastersAndLanes() {
        assertEven(i -> Resource.relation(1, i));
        assertEven(i -> Resource.relation(i, 1));
        assertEven(i -> Resource.advisory((long) i << 48));
        assertEven(i -> Resource.advisory("order-" + i));
        assertEven(i -> new Resource().setObject(1, 2, i << 12, 0));
    }

    @Test
    void keepsAnObjectsPartsWithIt() {
        for (int object = 0; object < 100; object++) {
            assertThat(shards.masterOf(new Resource().setObject(1, 2, object, 65_535)))
                    .isEqualTo(shards.masterOf(new Resource().setObject(1, 2, object, 0)));
        }
    }

    @Test
    void leavesTransactionsAndLocalLocksWithTheirOwnNode() {
        for (int node = 0; node < NODES; node++) {
            long id = new TransactionIds(500_000, node).next();
            assertThat(shards.masterOf(new Resource().setTransaction(id))).isEqualTo(node);
            assertThat(shards.masterOf(Resource.advisory(node).onThisNodeOnly()))
                    .isEqualTo(1);
        }
    }

    private void assertEven(IntFunction<Resource> resources) {
        int[] counts = new int[NODES * LANES];
        for (int i = 0; i < 2_000 * counts.length; i++) {
            Resource resource = resources.apply(i);
            counts[shards.masterOf(resource) * LANES + shards.laneOf(resource)]++;
        }
        assertThat(Arrays.stream(counts)).allSatisfy(count -> assertThat(count).isBetween(1_800, 2_200));
    }
}
