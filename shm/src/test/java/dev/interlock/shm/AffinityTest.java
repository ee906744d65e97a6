package dev.interlock.shm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class AffinityTest {
    @Test
    void pinsOnlyTheCallingThread() {
        List<Integer> cores = Affinity.allowedCores();
        List<Integer> whenPinned = CompletableFuture.supplyAsync(
                        () -> {
                            Affinity.pinTo(cores.getLast());
                            return Affinity.allowedCores();
                        },
                        Thread.ofPlatform()::start)
                .join();
        assertThat(whenPinned).containsExactly(cores.getLast());
        assertThat(Affinity.allowedCores()).isEqualTo(cores);
    }

    @Test
    void namesACoreThatIsNotThere() {
        assertThatThrownBy(() -> Affinity.pinTo(8000)).hasMessageContaining("core 8000");
    }
}
