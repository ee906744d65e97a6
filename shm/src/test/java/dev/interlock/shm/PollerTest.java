package dev.interlock.shm;

import static dev.interlock.shm.SocketTest.blocked;
import static dev.interlock.shm.SocketTest.late;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.interlock.ffm.libc.LibC;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class PollerTest {
    @AutoClose
    private final Poller poller = new Poller();

    private final List<Socket> near = new ArrayList<>();
    private final List<Socket> far = new ArrayList<>();

    @AfterEach
    void closeSockets() {
        near.forEach(Socket::close);
        far.forEach(Socket::close);
    }

    @Test
    void aWakeEndsTheCurrentOrTheNextSleepAndNoOther() throws Exception {
        poller.wake();
        poller.wake();
        poller.sleep(Long.MAX_VALUE);

        Future<?> sleeper = sleeper(poller);
        poller.wake();
        sleeper.get(1, MINUTES);
    }

    @Test
    void aLateWakeDoesNotReachAReusedDescriptor() throws Exception {
        poller.close();
        try (Poller successor = new Poller()) {
            poller.wake();
            Future<?> sleeper = sleeper(successor);
            successor.wake();
            sleeper.get(1, MINUTES);
        }
    }

    @Test
    void timeoutsAreRoundedUp() {
        assertThat(Epoll.timeoutMs(-5_000_000)).isZero();
        assertThat(Epoll.timeoutMs(0)).isZero();
        assertThat(Epoll.timeoutMs(1)).isOne();
        assertThat(Epoll.timeoutMs(Long.MAX_VALUE - 1)).isEqualTo(Integer.MAX_VALUE);
        assertThat(Epoll.timeoutMs(Long.MAX_VALUE)).isEqualTo(-1);
    }

    @Test
    void mutedInputWaitsForTheUnmuting() throws Exception {
        Watch watch = poller.watch(connect());
        watch.mute();
        ring(0);
        Future<?> sleeper = sleeper(poller);
        assertThat(watch.takeFired()).isFalse();

        watch.unmute();
        sleeper.get(1, MINUTES);
        assertThat(watch.takeFired()).isTrue();
        assertThat(watch.takeFired()).isFalse();
    }

    @Test
    void theReadyStreamsAreFoundAmongMany() throws Exception {
        Streams streams = poller.streams();
        for (int id = 0; id < Long.SIZE; id++) {
            streams.add(connect(), id);
        }
        assertThat(streams.quiet()).isEqualTo(-1L);
        Future<?> sleeper = sleeper(poller);

        ring(63);
        far.get(5).close();
        SocketCalls.awaitUntil(near.get(63).descriptor(), LibC.POLLIN(), late());
        SocketCalls.awaitUntil(near.get(5).descriptor(), LibC.POLLIN(), late());
        assertThat(streams.quiet()).isEqualTo(~(1L << 63 | 1L << 5));
        assertThat(sleeper).isNotDone();

        streams.unmute(63);
        sleeper.get(1, MINUTES);
        streams.remove(near.get(0).descriptor(), 0);
        assertThat(streams.quiet()).isEqualTo(~(1L << 63 | 1L << 5 | 1L));
    }

    private int connect() throws IOException {
        try (Socket listener = Socket.listen(SocketTest.ANY_PORT)) {
            near.add(Socket.connect(listener.localAddress(), late()));
            far.add(listener.accept());
        }
        return near.getLast().descriptor();
    }

    private void ring(int index) throws IOException {
        far.get(index).write(new byte[1], late());
    }

    private static Future<?> sleeper(Poller poller) {
        return blocked(Executors.callable(() -> poller.sleep(Long.MAX_VALUE)));
    }
}
