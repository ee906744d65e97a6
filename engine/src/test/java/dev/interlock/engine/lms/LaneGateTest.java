package dev.interlock.engine.lms;

import static org.assertj.core.api.Assertions.assertThat;

import dev.interlock.engine.codec.Kind;
import dev.interlock.engine.core.NodeContext;
import dev.interlock.engine.deadlock.LmdInbox;
import dev.interlock.engine.messaging.Draft;
import dev.interlock.engine.spi.Channel;
import dev.interlock.engine.spi.EngineSettings;
import dev.interlock.engine.spi.FramePool;
import dev.interlock.engine.spi.Network;
import dev.interlock.engine.spi.Receiver;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.agrona.DirectBuffer;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LaneGateTest {
    private static final int PEER = 1;

    static Stream<Named<Consumer<LaneGate>>> entries() {
        DirectBuffer command = new Draft().begin(Kind.UNPINNED, 0, 0).buffer();
        return Stream.of(
                Named.of("submit", gate -> gate.submit(command)),
                Named.of("poll", LaneGate::poll),
                Named.of("flush", LaneGate::flush),
                Named.of("handOver", LaneGate::handOver),
                Named.of("progressIfIdle", LaneGate::progressIfIdle));
    }

    @ParameterizedTest
    @MethodSource("entries")
    void anLmsThreadThatFallsAsleepWhileACallerIsInsideCanStillBeWoken(Consumer<LaneGate> entry) {
        EngineSettings settings = new EngineSettings(List.of(1, 2), 1, 1, 1, 1, 0, 1, 0, true);
        SlowWire wire = new SlowWire();
        try (LmdInbox inbox = new LmdInbox();
                LaneGate gate =
                        new LaneGate(NodeContext.of(settings, 1, () -> 1, FramePool.allocate(1)), 0, wire, inbox)) {
            gate.relay(PEER, new Draft().buffer());
            wire.duringNextFlush = () -> {
                Thread.ofPlatform().daemon().start(gate::sleep);
                wire.asleep.acquireUninterruptibly();
            };

            entry.accept(gate);

            assertThat(wire.timeoutNs).isEqualTo(Long.MAX_VALUE);
            assertThat(wire.armed || wire.woken.availablePermits() > 0 || !gate.wakeups.isAsleep())
                    .isTrue();
            wire.wake();
        }
    }

    /** A network of one channel, whose output never quite drains, so that every caller flushes it. */
    private static final class SlowWire implements Network, Channel {
        final Semaphore asleep = new Semaphore(0);
        final Semaphore woken = new Semaphore(0);
        Runnable duringNextFlush = () -> {};
        long timeoutNs;
        boolean armed;

        @Override
        public boolean flush() {
            Runnable action = duringNextFlush;
            duringNextFlush = () -> {};
            action.run();
            return false;
        }

        @Override
        public void sleep(long timeoutNs) {
            this.timeoutNs = timeoutNs;
            asleep.release();
            woken.acquireUninterruptibly();
        }

        @Override
        public void wake() {
            woken.release();
        }

        @Override
        public boolean arm() {
            armed = true;
            return true;
        }

        @Override
        public void disarm() {
            armed = false;
        }

        @Override
        public Channel channel(int peer) {
            return this;
        }

        @Override
        public String transport() {
            return "slow";
        }

        @Override
        public boolean send(DirectBuffer message) {
            return true;
        }

        @Override
        public boolean sendBlock(DirectBuffer message, int sourceFrame, int targetFrame) {
            return false;
        }

        @Override
        public long blocksSent() {
            return 0;
        }

        @Override
        public int poll(Receiver receiver) {
            return 0;
        }

        @Override
        public void close() {}
    }
}
