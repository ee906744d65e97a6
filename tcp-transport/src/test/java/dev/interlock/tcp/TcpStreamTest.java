package dev.interlock.tcp;

import static dev.interlock.engine.spi.Channel.MESSAGE_BYTES;
import static dev.interlock.engine.spi.FramePool.FRAME_BYTES;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.interlock.engine.spi.BrokenChannelException;
import dev.interlock.shm.Socket;
import dev.interlock.testkit.Port;
import dev.interlock.testkit.Station;
import dev.interlock.testkit.Station.Sockets;
import dev.interlock.testkit.TransportFixture;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Random;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Carries a channel's bytes across by hand, so as to cut and spoil them. */
class TcpStreamTest extends TransportFixture {
    private static final int HEADER_BYTES = 64;
    private static final int RECORD_BYTES = HEADER_BYTES + FRAME_BYTES;

    private Port sender;
    private Port receiver;
    private Socket relayInput;
    private Socket relayOutput;

    @Override
    protected Station newStation(int frames) {
        return TcpContractTest.tcpStation(frames);
    }

    @BeforeEach
    void connectThroughARelay() {
        Station near = station();
        Sockets first = near.own(Sockets.on(address()));
        Sockets second = near.own(Sockets.on(address()));
        sender = Port.connect(near, 0, station(), 1, new Sockets(first.near(), second.far()));
        receiver = sender.far();
        relayInput = first.far();
        relayOutput = second.near();
    }

    @Test
    void aMessageThatComesByteByByteIsDeliveredAtItsLast() throws IOException {
        assertThat(sender.send() && sender.sendBlock() && sender.send()).isTrue();
        byte[] stream = take(2 * HEADER_BYTES + RECORD_BYTES);

        for (int at = 0; at < stream.length; at++) {
            give(new byte[] {stream[at]});
            receiver.work();
            int whole = at + 1 < HEADER_BYTES ? 0 : at + 1 < HEADER_BYTES + RECORD_BYTES ? 1 : 2;
            assertThat(receiver.received()).isLessThanOrEqualTo(at + 1 == stream.length ? 3 : whole);
        }
        deliver(sender);
    }

    @Test
    void aLongStreamMayBeCutAnywhere() throws IOException {
        Random random = new Random(7);
        int waiting = 0;
        while (sender.sent() < 2_000 || waiting > 0) {
            if (sender.sent() < 2_000) {
                waiting += random.nextBoolean() && sender.sendBlock() ? RECORD_BYTES : sender.send() ? HEADER_BYTES : 0;
            }
            int piece = Math.min(waiting, random.nextInt(RECORD_BYTES));
            give(take(piece));
            waiting -= piece;
            receiver.work();
        }
        deliver(sender);
    }

    @Test
    void garbageBreaksTheChannel() throws IOException {
        give(new byte[HEADER_BYTES]);
        assertBreaks("it sent bytes that are not an Interlock message");
    }

    @Test
    void aRepeatedMessageBreaksTheChannel() throws IOException {
        sender.send();
        byte[] record = take(HEADER_BYTES);
        give(record);
        give(record);
        assertBreaks("it sent bytes that are not an Interlock message");
        assertThat(receiver.received()).isOne();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, -2, Port.FRAMES, Integer.MAX_VALUE})
    void aBlockLandsOnlyInAFrameThatAwaitsOne(int target) throws IOException {
        sender.sendBlock();
        ByteBuffer record = ByteBuffer.wrap(take(RECORD_BYTES)).order(ByteOrder.LITTLE_ENDIAN);
        give(record.putInt(MESSAGE_BYTES + Integer.BYTES, target).array());
        assertBreaks("it sent a block to frame " + target + ", which awaits none");
    }

    @Test
    void halfABlockNeverReachesItsFrame() throws IOException {
        sender.sendBlock();
        give(Arrays.copyOf(take(RECORD_BYTES), RECORD_BYTES - 1));
        relayOutput.close();
        assertBreaks("it closed the connection");
    }

    @Test
    void sendingToAPeerThatHasGoneBreaksTheChannel() {
        relayInput.close();
        UnsafeBuffer message = new UnsafeBuffer(new byte[MESSAGE_BYTES]);
        assertThatThrownBy(() -> until("it breaks", () -> {
                    sender.channel().send(message);
                    sender.channel().flush();
                    return false;
                }))
                .isInstanceOf(BrokenChannelException.class)
                .hasMessage("it closed the connection");
    }

    private byte[] take(int bytes) throws IOException {
        until("the sender has flushed", sender.channel()::flush);
        return relayInput.read(bytes, System.nanoTime() + patience().toNanos());
    }

    private void give(byte[] bytes) throws IOException {
        relayOutput.write(bytes, System.nanoTime() + patience().toNanos());
    }

    private void assertBreaks(String reason) {
        assertThatThrownBy(() -> until("it breaks", () -> receiver.work() < 0))
                .isInstanceOf(BrokenChannelException.class)
                .hasMessage(reason);
        byte[] pool = receiver.station().frames().region().segment().toArray(JAVA_BYTE);
        assertThat(pool).as("the receiver's frames").isEqualTo(new byte[pool.length]);
    }
}
