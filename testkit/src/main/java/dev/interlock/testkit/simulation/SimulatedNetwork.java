package dev.interlock.testkit.simulation;

import dev.interlock.engine.spi.Channel;
import dev.interlock.engine.spi.Network;
import dev.interlock.engine.spi.Receiver;
import java.util.stream.IntStream;
import org.agrona.DirectBuffer;

/** One lane's view of the {@link Fabric}. The simulator runs each lane when it chooses, so nothing sleeps or wakes. */
final class SimulatedNetwork implements Network {
    private final Channel[] channels;

    SimulatedNetwork(Fabric fabric, int self, int lane) {
        channels = IntStream.range(0, fabric.nodes)
                .mapToObj(peer -> new LinkPair(fabric.link(self, peer, lane), fabric.link(peer, self, lane)))
                .toArray(Channel[]::new);
    }

    @Override
    public Channel channel(int peer) {
        return channels[peer];
    }

    @Override
    public int poll(Receiver receiver) {
        int messages = 0;
        for (Channel channel : channels) {
            messages += channel.poll(receiver);
        }
        return messages;
    }

    @Override
    public boolean arm() {
        return true;
    }

    @Override
    public void disarm() {}

    @Override
    public void sleep(long timeoutNs) {}

    @Override
    public void wake() {}

    @Override
    public void close() {
        for (Channel channel : channels) {
            channel.close();
        }
    }

    private record LinkPair(Link out, Link in) implements Channel {
        @Override
        public String transport() {
            return "simulated";
        }

        @Override
        public boolean send(DirectBuffer message) {
            return out.send(message);
        }

        @Override
        public boolean sendBlock(DirectBuffer message, int sourceFrame, int targetFrame) {
            return out.sendBlock(message, sourceFrame, targetFrame);
        }

        @Override
        public long blocksSent() {
            return out.blocksSent();
        }

        @Override
        public boolean flush() {
            out.flush();
            return true;
        }

        @Override
        public int poll(Receiver receiver) {
            return in.poll(receiver);
        }

        @Override
        public boolean arm() {
            return true;
        }

        @Override
        public void disarm() {}

        @Override
        public void close() {
            out.close();
        }
    }
}
