package dev.interlock.verbs;

import dev.interlock.testkit.Station;
import dev.interlock.testkit.TransportContract;
import org.junit.jupiter.api.Tag;

@Tag("verbs")
class VerbsContractTest extends TransportContract {
    @Override
    protected Station newStation(int frames) {
        return SoftRoce.station(frames);
    }
}
