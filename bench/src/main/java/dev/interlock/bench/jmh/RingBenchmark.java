package dev.interlock.bench.jmh;

import static dev.interlock.engine.spi.Channel.MESSAGE_BYTES;

import dev.interlock.engine.spi.Channel;
import dev.interlock.engine.spi.Endpoint;
import dev.interlock.engine.spi.Receiver;
import dev.interlock.shm.Affinity;
import dev.interlock.shm.Poller;
import dev.interlock.shm.Region;
import dev.interlock.shm.Socket;
import dev.interlock.shmtransport.ShmTransport;
import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.agrona.CloseHelper;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.AtomicBuffer;
import org.agrona.concurrent.MessageHandler;
import org.agrona.concurrent.UnsafeBuffer;
import org.agrona.concurrent.ringbuffer.OneToOneRingBuffer;
import org.agrona.concurrent.ringbuffer.RingBuffer;
import org.agrona.concurrent.ringbuffer.RingBufferDescriptor;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * A message's round trip between two spinning threads, on the shared-memory channel and on Agrona's ring. Read the rows
 * {@code channel} and {@code agrona}. The two take turns, since a host that moves virtual cores can triple the time.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 2, time = 300, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 5, time = 300, timeUnit = TimeUnit.MILLISECONDS)
@Fork(2)
@SuppressWarnings("NullAway.Init") // JMH calls the setup.
public class RingBenchmark {
    private static final int RING_BYTES = (64 << 10) + RingBufferDescriptor.TRAILER_LENGTH;
    private static final long TURN_NS = 500_000;
    private static final int TRIPS_PER_CLOCK_READ = 32;

    /** Whether the requester disarms and arms for each request, as a caller does while its LMS thread sleeps. */
    @Param({"false", "true"})
    public boolean arming;

    /** How many messages travel together. */
    @Param({"1", "32"})
    public int batch;

    private final Deque<AutoCloseable> owned = new ArrayDeque<>();
    private Pair channels;
    private Pair rings;
    private volatile End echoing;
    private volatile boolean running = true;

    /** JMH divides the whole time by each of these. So a trip counts twice, as each side has half of the time. */
    @State(Scope.Thread)
    @AuxCounters(AuxCounters.Type.OPERATIONS)
    public static class Trips {
        public long channel;
        public long agrona;

        @Setup(Level.Iteration)
        public void reset() {
            channel = 0;
            agrona = 0;
        }
    }

    private interface End {
        void send(int messages);

        int receive();

        void arm();

        void disarm();
    }

    private record Pair(End near, End far) {}

    @Setup
    public void start() throws IOException {
        List<Integer> cores = Affinity.allowedCores();
        if (cores.size() < 2) {
            throw new IllegalStateException("two spinning threads need two cores, and there is only " + cores);
        }
        channels = connectChannels();
        rings = connectRings();
        echoing = channels.far();
        Thread echo = Thread.ofPlatform().daemon().start(() -> echo(cores.get(1)));
        owned.push(echo::join);
        Affinity.pinTo(cores.get(0));
    }

    @TearDown
    public void stop() {
        running = false;
        CloseHelper.closeAll(owned);
    }

    @Benchmark
    public void roundTrip(Trips trips) {
        trips.channel += 2 * takeTurn(channels);
        trips.agrona += 2 * takeTurn(rings);
    }

    private long takeTurn(Pair pair) {
        echoing = pair.far();
        long trips = 0;
        for (long endNs = System.nanoTime() + TURN_NS; endNs - System.nanoTime() > 0; ) {
            for (int i = 0; i < TRIPS_PER_CLOCK_READ; i++, trips++) {
                request(pair.near());
            }
        }
        return trips;
    }

    private void request(End near) {
        near.send(batch);
        if (arming) {
            near.disarm();
        }
        for (int replies = near.receive(); replies < batch; replies += near.receive()) {
            Thread.onSpinWait();
        }
        if (arming) {
            near.arm();
        }
    }

    private void echo(int core) {
        Affinity.pinTo(core);
        while (running) {
            End far = echoing;
            int requests = far.receive();
            if (requests > 0) {
                far.send(requests);
            } else {
                Thread.onSpinWait();
            }
        }
    }

    private Pair connectChannels() throws IOException {
        Socket listener = own(Socket.listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0)));
        Endpoint one = open(Socket.connect(listener.localAddress(), System.nanoTime() + TimeUnit.MINUTES.toNanos(1)));
        Endpoint other = open(Objects.requireNonNull(listener.accept()));
        return new Pair(
                new ChannelEnd(own(one.connect(other.address()))), new ChannelEnd(own(other.connect(one.address()))));
    }

    private Endpoint open(Socket socket) {
        return own(new ShmTransport(ShmTransport.DEFAULT_DIRECTORY, 1)).open(0, own(socket), own(new Poller()));
    }

    private Pair connectRings() {
        Inbox near = newInbox();
        Inbox far = newInbox();
        return new Pair(new RingEnd(near, far), new RingEnd(far, near));
    }

    private Inbox newInbox() {
        return new Inbox(new OneToOneRingBuffer(newBuffer(RING_BYTES)), newBuffer(Long.BYTES));
    }

    private AtomicBuffer newBuffer(int bytes) {
        return new UnsafeBuffer(own(Region.allocate(bytes)).address(), bytes);
    }

    private <T extends AutoCloseable> T own(T resource) {
        owned.push(resource);
        return resource;
    }

    private static DirectBuffer newMessage() {
        return new UnsafeBuffer(new byte[MESSAGE_BYTES]);
    }

    private record ChannelEnd(Channel channel, DirectBuffer message) implements End, Receiver {
        ChannelEnd(Channel channel) {
            this(channel, newMessage());
        }

        @Override
        public void send(int messages) {
            for (int i = 0; i < messages; i++) {
                channel.send(message);
            }
            channel.flush();
        }

        @Override
        public int receive() {
            return channel.poll(this);
        }

        @Override
        public void arm() {
            channel.arm();
        }

        @Override
        public void disarm() {
            channel.disarm();
        }

        @Override
        public void onMessage(int peer, DirectBuffer buffer, int offset) {}

        @Override
        public boolean isOffered(int frame) {
            return false;
        }
    }

    /** Agrona's ring has no wake-up, so a flag beside it says whether its reader sleeps. */
    private record Inbox(RingBuffer ring, AtomicBuffer armed) {}

    private record RingEnd(Inbox input, Inbox output, DirectBuffer message) implements End {
        private static final MessageHandler DISCARD = (_, _, _, _) -> {};

        RingEnd(Inbox input, Inbox output) {
            this(input, output, newMessage());
        }

        @Override
        public void send(int messages) {
            for (int i = 0; i < messages; i++) {
                output.ring().write(1, message, 0, MESSAGE_BYTES);
            }
            VarHandle.fullFence();
            if (output.armed().getLongVolatile(0) != 0) {
                output.armed().putLongRelease(0, 0);
            }
        }

        @Override
        public int receive() {
            return input.ring().read(DISCARD);
        }

        @Override
        public void arm() {
            input.armed().putLongVolatile(0, 1);
            receive();
        }

        @Override
        public void disarm() {
            input.armed().putLongRelease(0, 0);
        }
    }
}
