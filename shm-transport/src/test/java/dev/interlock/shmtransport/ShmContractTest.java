package dev.interlock.shmtransport;

import dev.interlock.testkit.Station;
import dev.interlock.testkit.TransportContract;

class ShmContractTest extends TransportContract {
    static Station shmStation(int frames) {
        ShmTransport transport = new ShmTransport(ShmTransport.DEFAULT_DIRECTORY, frames);
        return new Station(transport, transport.frames());
    }

    @Override
    protected Station newStation(int frames) {
        return shmStation(frames);
    }
}
