package dev.interlock.testkit;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.interlock.engine.spi.BrokenChannelException;
import dev.interlock.engine.spi.Channel;
import dev.interlock.engine.spi.Endpoint;
import dev.interlock.engine.spi.Receiver;
import dev.interlock.engine.spi.TransportUnavailableException;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.Test;

/** What every transport must do. Extend it, and make the stations. Counts are small enough for an emulated machine. */
public abstract class TransportContract extends TransportFixture {
    private static final long SEED = 0x1F2E3D4C;
    private static final int MESSAGES = 5_000;
    private static final int ROUND_TRIPS = 1_000;
    private static final int MOST_POLLS_TO_NOTICE_A_CLOSE = 1_000_000;
    private static final long NAP_MS = 100;

    @Test
    public void messagesArriveInOrder() {
        Port port = connect();
        assertThat(port.channel().transport())
                .isEqualTo(port.station().transport().name());
        assertThat(port.channel().flush()).isTrue();
        assertThat(port.far().work()).isZero();

        until("all are sent", () -> {
            while (port.sent() < MESSAGES && port.send()) {}
            port.work();
            port.far().work();
            return port.sent() == MESSAGES;
        });
        deliver(port);
    }

    @Test
    public void aBlockIsWholeBeforeItsMessage() {
        Port port = connect();
        Future<?> far = start(() -> exchange(port.far(), 0, ROUND_TRIPS, 0));
        exchange(port, ROUND_TRIPS, 0, 1);
        finish(far);
    }

    @Test
    public void mixedTrafficFlowsBothWaysAtOnce() {
        Port port = connect();
        Future<?> far = start(() -> exchange(port.far(), MESSAGES, MESSAGES, 0.2));
        exchange(port, MESSAGES, MESSAGES, 0.3);
        finish(far);
    }

    @Test
    public void aReceiverMaySendWhileItIsPolled() {
        Port port = connect();
        Port far = port.far();
        Receiver echo = new Receiver() {
            @Override
            public void onMessage(int peer, DirectBuffer buffer, int offset) {
                assertThat(far.sendBlock()).isTrue();
                far.channel().flush();
                far.onMessage(peer, buffer, offset);
            }

            @Override
            public boolean isOffered(int frame) {
                return far.isOffered(frame);
            }
        };
        assertThat(port.send() && port.sendBlock() && port.send()).isTrue();

        until("all are answered", () -> {
            port.work();
            far.channel().poll(echo);
            far.channel().flush();
            return port.received() == 3;
        });
    }

    @Test
    public void aFullChannelRefusesAndLosesNothing() {
        Port port = connect();
        for (int round = 0; round < 2; round++) {
            fill(port);
            deliver(port);
            until("there is room again", () -> port.work() + port.far().work() == 0 && port.sendBlock());
        }
        deliver(port);
    }

    @Test
    public void onePeerThatStopsReadingHoldsUpNoOther() {
        Station station = station();
        Port stalled = connect(station, 1);
        Port lively = connect(station, 2);
        fill(stalled);

        for (int round = 0; round < 100; round++) {
            stalled.work();
            assertThat(lively.sendBlock() && lively.far().send()).isTrue();
            deliver(lively);
        }
        deliver(stalled);
    }

    @Test
    public void blocksSentCatchesUpWithNoFurtherSends() {
        Port port = connect();
        assertThat(port.channel().blocksSent()).isZero();
        assertThat(port.sendBlock() && port.send() && port.sendBlock() && port.sendBlock())
                .isTrue();
        deliver(port);

        until("the sources are free", () -> port.work() == 0 && port.channel().blocksSent() >= 3);
        assertThat(port.channel().blocksSent()).isEqualTo(3);
    }

    @Test
    public void noWakeUpIsLost() {
        Port port = connect();
        Future<?> far = start(() -> rally(port.far(), false));
        finish(start(() -> rally(port, true)));
        finish(far);
    }

    @Test
    public void aMessageThatCameBeforeArmingIsNotSleptThrough() {
        Port port = connect();
        send(port.far());
        finish(start(() -> sleepUntilReceived(port, 1)));
    }

    @Test
    public void aChannelThatWokeCanSleepAgain() {
        Port port = connect();
        arm(port);
        arm(port);
        send(port.far());
        finish(start(() -> port.station().poller().sleep(Long.MAX_VALUE)));
        deliver(port);

        until("a sleep lasts", () -> {
            arm(port);
            long startNs = System.nanoTime();
            port.station().poller().sleep(MILLISECONDS.toNanos(NAP_MS));
            return System.nanoTime() - startNs >= MILLISECONDS.toNanos(NAP_MS);
        });
    }

    @Test
    public void aCallerTakesItsReplyWithoutWakingTheSleeper() {
        Port port = connect();
        Future<?> sleeper = start(() -> port.station().poller().sleep(Long.MAX_VALUE));
        // The first round finds the channel new, and so disarmed.
        for (int round = 0; round < 20; round++) {
            send(port.far());
            deliver(port);
            arm(port);
            port.channel().disarm();
        }
        assertThatThrownBy(() -> sleeper.get(NAP_MS, MILLISECONDS)).isInstanceOf(TimeoutException.class);

        arm(port);
        send(port.far());
        finish(sleeper);
    }

    @Test
    public void aCloseWakesAndBreaksAPeerThatSleeps() {
        Port port = connect();
        Future<?> sleeper = start(() -> assertBreaks(() -> sleepUntilReceived(port, 1)));
        assertThatThrownBy(() -> sleeper.get(NAP_MS, MILLISECONDS)).isInstanceOf(TimeoutException.class);
        port.far().close();
        finish(sleeper);
    }

    @Test
    public void aCloseBreaksAPeerThatOnlySpins() {
        Port port = connect();
        port.far().close();
        // Lets the close arrive, so that the polls can be counted.
        assertThatThrownBy(() ->
                        port.socket().read(1, System.nanoTime() + patience().toNanos()))
                .hasMessage("it closed the connection");

        assertBreaks(() -> {
            for (int polls = 0; polls < MOST_POLLS_TO_NOTICE_A_CLOSE; polls++) {
                port.channel().poll(port);
            }
        });
    }

    @Test
    public void aTargetOutsideThePoolBreaksTheChannel() {
        DirectBuffer message = new UnsafeBuffer(new byte[Channel.MESSAGE_BYTES]);
        for (int target : List.of(-1, Port.FRAMES, Integer.MAX_VALUE, Integer.MIN_VALUE)) {
            Port port = connect();
            assertBreaks(() -> {
                port.channel().sendBlock(message, 0, target);
                until("it breaks", () -> port.work() < 0);
            });
        }
    }

    @Test
    public void aMalformedAddressIsRefused() {
        Station near = station();
        Station far = station();
        Station.Sockets sockets = Station.Sockets.on(address());
        byte[] address = far.open(0, sockets.far()).address();
        byte[] allOnes = new byte[address.length];
        Arrays.fill(allOnes, (byte) -1);

        for (byte[] malformed : List.of(new byte[0], Arrays.copyOf(address, address.length + 1), allOnes)) {
            try (Endpoint endpoint = near.open(1, sockets.near())) {
                assertThatThrownBy(() -> endpoint.connect(malformed)).isInstanceOf(TransportUnavailableException.class);
            }
        }
    }

    @Test
    public void anAttemptThatIsGivenUpLeavesTheSocketForTheNext() throws IOException {
        Station near = station();
        Station far = station();
        Station.Sockets sockets = Station.Sockets.on(address());
        long deadlineNs = System.nanoTime() + patience().toNanos();
        sockets.far().write(new byte[] {7}, deadlineNs);

        try (Endpoint nearEnd = near.open(1, sockets.near());
                Endpoint farEnd = far.open(0, sockets.far())) {
            nearEnd.connect(farEnd.address()).close();
        }
        sockets.near().write(new byte[] {8}, deadlineNs);
        assertThat(sockets.near().read(1, deadlineNs)).containsExactly(7);
        assertThat(sockets.far().read(1, deadlineNs)).containsExactly(8);

        Port port = Port.connect(near, 0, far, 1, sockets);
        assertThat(port.sendBlock() && port.far().sendBlock()).isTrue();
        deliver(port);
    }

    @Test
    public void nothingIsAllocated() {
        Port port = connect();
        Port far = port.far();
        long bytes = Allocations.steadyBytes(() -> {
            for (int round = 0; round < 200; round++) {
                far.channel().arm();
                port.send();
                port.sendBlock();
                port.work();
                far.station().poller().sleep(0);
                far.channel().disarm();
                far.work();
            }
        });
        deliver(port);

        assertThat(far.received()).isPositive();
        assertThat(bytes).as("bytes allocated").isZero();
    }

    private void exchange(Port port, int toSend, int toReceive, double shareOfBlocks) {
        SplittableRandom random = new SplittableRandom(SEED);
        until("the exchange ends", () -> {
            for (int burst = random.nextInt(40); burst > 0 && port.sent() < toSend; burst--) {
                boolean _ = random.nextDouble() < shareOfBlocks ? port.sendBlock() : port.send();
            }
            port.work();
            return port.sent() == toSend
                    && port.received() >= toReceive
                    && port.channel().flush();
        });
    }

    /** Takes turns with the other end, arming at varied moments so that some race with the other's send. */
    private void rally(Port port, boolean serves) {
        SplittableRandom random = new SplittableRandom(SEED);
        for (int round = 1; round <= ROUND_TRIPS; round++) {
            if (serves) {
                send(port);
            }
            for (int polls = random.nextInt(1 << random.nextInt(10)); polls > 0 && port.received() < round; polls--) {
                port.work();
            }
            sleepUntilReceived(port, round);
            if (!serves) {
                send(port);
            }
        }
    }

    private void sleepUntilReceived(Port port, long count) {
        until("a message arrives", () -> {
            if (port.received() < count && port.channel().arm()) {
                port.station().poller().sleep(Long.MAX_VALUE);
            }
            port.channel().disarm();
            port.work();
            return port.received() >= count;
        });
    }

    private void fill(Port port) {
        until("the channel is full", () -> {
            long before = port.sent();
            for (int batch = 0; batch < 1_000 && (port.sendBlock() || port.send()); batch++) {}
            port.work();
            return port.sent() == before;
        });
    }

    private void send(Port port) {
        until("a message is accepted", () -> port.send() || port.work() < 0);
        until("a message is flushed", port.channel()::flush);
    }

    private void arm(Port port) {
        until("the channel is armed", () -> port.work() == 0 && port.channel().arm());
    }

    private static void assertBreaks(Runnable use) {
        assertThatThrownBy(use::run)
                .isInstanceOfSatisfying(
                        BrokenChannelException.class,
                        broken -> assertThat(broken.peer()).isEqualTo(1));
    }
}
