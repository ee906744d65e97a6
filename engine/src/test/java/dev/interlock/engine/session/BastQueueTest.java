package dev.interlock.engine.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.LongAdder;
import org.junit.jupiter.api.Test;

class BastQueueTest {
    private static final int LANES = 8;
    private static final int EACH = 500_000;

    @Test
    void losesNothingWhenLanesAreDescheduledHalfwayThroughAnOffer() {
        LongAdder reported = new LongAdder();
        BastQueue queue = new BastQueue(session -> {
            reported.add(session);
            return null;
        });
        for (int lane = 0; lane < LANES; lane++) {
            Thread.ofPlatform().daemon().start(() -> {
                for (int i = 0; i < EACH; i++) {
                    while (!queue.offer(1, 0, 0, 1)) {
                        Thread.yield();
                    }
                }
            });
        }

        while (reported.sum() < LANES * EACH) {
            if (queue.size() == 0) {
                Thread.yield();
            }
            queue.report(null, queue.size());
        }

        assertThat(reported.sum()).isEqualTo(LANES * EACH);
        assertThat(queue.size()).isZero();
    }
}
