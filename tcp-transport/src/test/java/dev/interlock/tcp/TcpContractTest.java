package dev.interlock.tcp;

import dev.interlock.engine.spi.FramePool;
import dev.interlock.testkit.Station;
import dev.interlock.testkit.TransportContract;

class TcpContractTest extends TransportContract {
    static Station tcpStation(int frames) {
        FramePool pool = FramePool.allocate(frames);
        return new Station(new TcpTransport(pool), pool);
    }

    @Override
    protected Station newStation(int frames) {
        return tcpStation(frames);
    }
}
