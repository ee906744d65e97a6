package dev.interlock.engine.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import org.junit.jupiter.api.Test;

class ScnTest {
    @Test
    void givesNoTokenThatTheNextEpochCouldRepeat() {
        long nextEpoch = new Scn(8).current();
        Scn scn = new Scn(7);
        scn.observe(nextEpoch - 2);

        assertThat(scn.fencingToken()).isEqualTo(nextEpoch - 1);
        assertThatIllegalStateException().isThrownBy(scn::fencingToken).withMessageContaining("restart");
    }
}
