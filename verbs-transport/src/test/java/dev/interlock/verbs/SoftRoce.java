package dev.interlock.verbs;

import dev.interlock.engine.spi.FramePool;
import dev.interlock.testkit.Station;
import java.net.InetAddress;
import java.util.Objects;

/** The device that ci/softroce provides. */
final class SoftRoce {
    private SoftRoce() {}

    static InetAddress address() {
        return InetAddress.ofLiteral(
                Objects.requireNonNull(System.getenv("RXE_ADDRESS"), "run this test with ci/test-verbs"));
    }

    static Station station(int frames) {
        FramePool pool = FramePool.allocate(frames);
        return new Station(new VerbsTransport(address(), pool), pool);
    }
}
