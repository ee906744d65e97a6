package dev.interlock.verbs;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.interlock.engine.spi.BrokenChannelException;
import dev.interlock.testkit.Port;
import dev.interlock.testkit.Station;
import dev.interlock.testkit.TransportFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What the contract leaves open, and matters where a device moves the bytes. */
@Tag("verbs")
class VerbsChannelTest extends TransportFixture {
    @Override
    protected Station newStation(int frames) {
        return SoftRoce.station(frames);
    }

    @Test
    void aPeerMayStopPollingForLongerThanADeadLinkTakesToFail() throws InterruptedException {
        Port port = connect();
        until("the peer has no buffer left", () -> {
            port.work();
            return !port.send() && port.sent() > ReceiveQueue.SLOTS;
        });
        for (int tenths = 0; tenths < 40; tenths++) {
            while (port.sendBlock() || port.send()) {}
            port.work();
            Thread.sleep(100);
        }

        assertThat(port.sent()).isLessThanOrEqualTo(ReceiveQueue.SLOTS + SendQueue.SLOTS);
        deliver(port);
    }

    @Test
    void aBlockThatWaitsBehindAFullPeerLandsWhole() throws InterruptedException {
        Port port = connect();
        until("the peer's buffers are all used", () -> {
            port.work();
            return port.send() && port.sent() == ReceiveQueue.SLOTS;
        });
        until("a block is accepted", () -> port.work() == 0 && port.sendBlock());
        while (port.sendBlock()) {}
        port.work();
        Thread.sleep(200);
        port.work();

        assertThat(port.channel().blocksSent()).isZero();
        deliver(port);
    }

    @Test
    void aBlockSentAfterThePeerHasClosedCannotLand() {
        Port port = connect();
        port.far().channel().close();
        assertThat(port.sendBlock()).isTrue();

        assertThatThrownBy(() -> until("it breaks", () -> port.work() < 0))
                .isInstanceOf(BrokenChannelException.class)
                .hasMessageContaining("retry counter exceeded");
        assertThat(port.channel().blocksSent()).isZero();
        assertThat(port.far().station().frames().region().segment().toArray(JAVA_BYTE))
                .containsOnly(0);
    }

    @Test
    void whatWasSentBeforeACloseArrivesBeforeTheBreak() {
        Port port = connect();
        for (int round = 0; round < 10; round++) {
            assertThat(port.send() && port.sendBlock()).isTrue();
        }
        port.close();

        assertThatThrownBy(() -> until("it breaks", () -> port.far().work() < 0))
                .isInstanceOf(BrokenChannelException.class)
                .hasMessage("it closed the connection");
        assertThat(port.far().received()).isEqualTo(20);
    }

    @Test
    void aSleeperLearnsThatItsBlockHasGone() {
        Port port = connect();
        assertThat(port.sendBlock()).isTrue();
        port.channel().flush();

        finish(start(() -> until("the source is free", () -> {
            if (port.channel().arm() && port.channel().blocksSent() == 0) {
                port.station().poller().sleep(Long.MAX_VALUE);
            }
            port.work();
            return port.channel().blocksSent() == 1;
        })));
    }

    @Test
    void aClosedChannelThrowsAndTouchesNoFreedQueue() {
        Port port = connect();
        assertThat(port.far().send()).isTrue();
        port.far().work();
        until("the message is noticed", () -> !port.channel().arm());
        port.close();
        port.close();

        assertThatThrownBy(port::send).isInstanceOf(BrokenChannelException.class);
        assertThatThrownBy(port::work).isInstanceOf(BrokenChannelException.class);
        assertThat(port.channel().arm()).isFalse();
    }

    @Test
    void closingReturnsAllLockedMemory() throws IOException {
        long before = pinnedKib();
        Port port = connect();
        assertThat(port.sendBlock()).isTrue();
        deliver(port);
        assertThat(pinnedKib()).isGreaterThan(before);

        port.station().close();
        port.far().station().close();
        assertThat(pinnedKib()).isEqualTo(before);
    }

    private static long pinnedKib() throws IOException {
        try (Stream<String> status = Files.lines(Path.of("/proc/self/status"))) {
            return status.filter(line -> line.startsWith("VmPin:"))
                    .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                    .sum();
        }
    }
}
