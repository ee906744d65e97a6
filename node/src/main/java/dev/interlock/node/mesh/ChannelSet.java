package dev.interlock.node.mesh;

import dev.interlock.engine.spi.Channel;
import dev.interlock.engine.spi.Network;
import dev.interlock.engine.spi.Receiver;
import dev.interlock.node.TransportChoice;
import dev.interlock.shm.Poller;
import dev.interlock.shm.Streams;
import java.util.List;
import java.util.stream.IntStream;
import org.agrona.CloseHelper;

/** One lane's links to all its peers. */
final class ChannelSet implements Network {
    private final int self;
    private final List<Link> links;
    private final Channel[] channels;
    private final Poller poller;
    private final Streams streams;

    /** A bit for each peer on TCP. Other transports' input can arrive while their descriptors stay quiet. */
    private final long tcpPeers;

    /** Takes over the poller, and the links, which are in the peers' order. {@code self} is this node's index. */
    ChannelSet(int self, List<Link> links, Poller poller) {
        this.self = self;
        this.links = links;
        this.poller = poller;
        channels = links.stream().map(Link::channel).toArray(Channel[]::new);
        streams = poller.streams();
        tcpPeers = IntStream.range(0, channels.length)
                .filter(i -> links.get(i).transport() == TransportChoice.TCP)
                .mapToLong(this::bitOf)
                .sum();
    }

    @Override
    public Channel channel(int peer) {
        if (peer == self) {
            throw new IllegalArgumentException("a node has no channel to itself");
        }
        return channels[peer < self ? peer : peer - 1];
    }

    @Override
    public int poll(Receiver receiver) {
        // One system call tells which of many TCP peers have nothing to read.
        long quiet = Long.bitCount(tcpPeers) < 2 ? 0 : streams.quiet() & tcpPeers;
        int count = 0;
        for (int i = 0; i < channels.length; i++) {
            if ((quiet & bitOf(i)) == 0) {
                count += channels[i].poll(receiver);
            }
        }
        return count;
    }

    @Override
    public boolean arm() {
        for (Channel channel : channels) {
            if (!channel.arm()) {
                return false;
            }
        }
        return true;
    }

    @Override
    public void disarm() {
        for (Channel channel : channels) {
            channel.disarm();
        }
    }

    @Override
    public void sleep(long timeoutNs) {
        poller.sleep(timeoutNs);
    }

    @Override
    public void wake() {
        poller.wake();
    }

    @Override
    public void close() {
        try (poller) {
            CloseHelper.closeAll(links);
        }
    }

    private long bitOf(int position) {
        return 1L << (position < self ? position : position + 1);
    }
}
