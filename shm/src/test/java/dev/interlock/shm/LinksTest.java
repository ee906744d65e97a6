package dev.interlock.shm;

import static dev.interlock.shm.Slab.NONE;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class LinksTest {
    @Test
    void behavesLikeAListInBothDirections() {
        SplittableRandom random = new SplittableRandom(1);
        List<Integer> model = new ArrayList<>();
        int first = NONE;
        try (Slab slab = new Slab(16, 2)) {
            Links links = new Links(slab, 0);
            for (int step = 0; step < 5_000; step++) {
                int place = random.nextInt(model.size() + 1);
                if (place < model.size() && random.nextInt(10) < 7) {
                    int record = model.remove(/* index */ place);
                    first = links.remove(first, record);
                    assertThat(links.isLinked(record)).isFalse();
                    slab.free(record);
                } else {
                    int record = slab.allocate();
                    first = links.insertBefore(first, place < model.size() ? model.get(place) : NONE, record);
                    assertThat(links.isLinked(record)).isTrue();
                    model.add(place, record);
                }
                List<Integer> forwards = new ArrayList<>();
                for (int record = first; record != NONE; record = links.next(record)) {
                    forwards.add(record);
                }
                List<Integer> backwards = new ArrayList<>();
                for (int record = links.last(first); record != NONE; record = links.previous(first, record)) {
                    backwards.add(record);
                }
                assertThat(forwards).isEqualTo(model).isEqualTo(backwards.reversed());
            }
        }
    }
}
