package dev.interlock.shm;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketTimeoutException;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SocketTest {
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0);

    @AutoClose
    private Socket listener;

    @AutoClose
    private Socket near;

    @AutoClose
    private Socket far;

    static long late() {
        return System.nanoTime() + MINUTES.toNanos(1);
    }

    /** Starts a call on another thread, and checks that it waits. */
    static <T> Future<T> blocked(Callable<T> call) {
        FutureTask<T> task = new FutureTask<>(call);
        Thread.ofPlatform().daemon().start(task);
        assertThatThrownBy(() -> task.get(50, MILLISECONDS)).isInstanceOf(TimeoutException.class);
        return task;
    }

    @BeforeEach
    void connect() throws IOException {
        listener = Socket.listen(ANY_PORT);
        near = Socket.connect(listener.localAddress(), late());
        far = listener.accept();
    }

    @Test
    void moreBytesThanTheKernelHoldsArriveWhole() throws Exception {
        byte[] bytes = new byte[16 << 20];
        new Random(1).nextBytes(bytes);
        Future<byte[]> read = blocked(() -> far.read(bytes.length, late()));

        near.write(bytes, late());

        assertThat(read.get(1, MINUTES)).isEqualTo(bytes);
    }

    @Test
    void connectsFromAGivenAddress() throws IOException {
        InetAddress from = InetAddress.ofLiteral("127.0.0.2");
        try (Socket client = Socket.connect(listener.localAddress(), from, late());
                Socket server = listener.accept()) {
            assertThat(client.localAddress().getAddress()).isEqualTo(from);
            assertThat(server.remoteAddress()).isEqualTo(client.localAddress());
            assertThat(client.remoteAddress()).isEqualTo(server.localAddress());
        }
    }

    @Test
    void worksOverIpv6() throws IOException {
        InetAddress loopback = InetAddress.ofLiteral("::1");
        assumeTrue(NetworkInterface.getByInetAddress(loopback) != null, "this machine has no IPv6");
        try (Socket listener6 = Socket.listen(new InetSocketAddress(loopback, 0));
                Socket client = Socket.connect(listener6.localAddress(), late());
                Socket server = listener6.accept()) {
            client.write(new byte[] {6}, late());
            assertThat(server.read(1, late())).containsExactly(6);
            assertThat(server.remoteAddress().getAddress()).isEqualTo(loopback);
        }
    }

    @Test
    void failuresNameTheAddressAndTheCause() {
        InetSocketAddress address = listener.localAddress();
        assertThatThrownBy(() -> Socket.listen(address))
                .hasMessage("can't listen on 127.0.0.1:%d: Address already in use", address.getPort());
        listener.close();
        assertThatThrownBy(() -> Socket.connect(address, late()))
                .hasMessage("can't connect to 127.0.0.1:%d: Connection refused", address.getPort());
        assertThatThrownBy(() -> Socket.listen(InetSocketAddress.createUnresolved("nowhere.invalid", 1)))
                .hasMessage("can't resolve the host name nowhere.invalid");
    }

    @Test
    void aPortCanBeUsedAgainAtOnce() throws IOException {
        far.close();
        near.close();
        listener.close();
        try (Socket again = Socket.listen(listener.localAddress())) {
            assertThat(again.localAddress()).isEqualTo(listener.localAddress());
        }
    }

    @Test
    void waitsEndAtTheDeadline() {
        assertThatThrownBy(() -> near.read(1, System.nanoTime() + 1_000_000))
                .isInstanceOf(SocketTimeoutException.class);
        assertThatThrownBy(() -> near.write(new byte[64 << 20], System.nanoTime() + 1_000_000))
                .isInstanceOf(SocketTimeoutException.class);
    }

    @Test
    void closingEndsAWaitToAccept() throws Exception {
        Future<Socket> accepted = blocked(listener::accept);
        listener.close();
        assertThat(accepted.get(1, MINUTES)).isNull();
        assertThat(listener.accept()).isNull();
    }

    @Test
    void closingEndsAWaitToRead() {
        Future<byte[]> read = blocked(() -> near.read(1, late()));
        near.close();
        assertThatThrownBy(() -> read.get(1, MINUTES)).hasRootCauseMessage("the socket was closed");
    }

    @Test
    void aPeersCloseComesAfterItsLastBytes() throws IOException {
        far.write(new byte[] {1, 2}, late());
        far.close();

        assertThat(near.read(2, late())).containsExactly(1, 2);
        assertThatThrownBy(() -> near.read(1, late())).isInstanceOf(EOFException.class);
        assertThatThrownBy(() -> near.write(new byte[64 << 20], late())).hasMessage("it closed the connection");
    }

    @Test
    void anInterruptClosesNothing() throws IOException {
        Thread.currentThread().interrupt();
        near.write(new byte[] {3}, late());
        byte[] read = far.read(1, late());

        assertThat(Thread.interrupted()).isTrue();
        assertThat(read).containsExactly(3);
    }

    @Test
    void aClosedSocketLeavesItsReusedDescriptorAlone() throws IOException {
        near.close();
        try (Socket client = Socket.connect(listener.localAddress(), late());
                Socket server = listener.accept()) {
            near.close();
            assertThatThrownBy(() -> near.write(new byte[] {4}, late())).hasMessage("the socket was closed");
            client.write(new byte[] {5}, late());
            assertThat(server.read(1, late())).containsExactly(5);
        }
    }
}
