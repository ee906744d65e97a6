package dev.interlock.shmtransport;

import static dev.interlock.engine.spi.FramePool.FRAME_BYTES;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.interlock.engine.spi.BrokenChannelException;
import dev.interlock.engine.spi.Channel;
import dev.interlock.engine.spi.Receiver;
import dev.interlock.engine.spi.TransportUnavailableException;
import dev.interlock.shm.Socket;
import dev.interlock.testkit.Port;
import dev.interlock.testkit.Station;
import dev.interlock.testkit.TransportFixture;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShmTransportTest extends TransportFixture {
    private static final Receiver DISCARD = new Receiver() {
        @Override
        public void onMessage(int peer, DirectBuffer buffer, int offset) {}

        @Override
        public boolean isOffered(int frame) {
            return true;
        }
    };

    @Override
    protected Station newStation(int frames) {
        return ShmContractTest.shmStation(frames);
    }

    @Test
    void anotherProcessSendsABlockAndLeavesNothingWhenKilled(@TempDir Path directory) throws Exception {
        Station station = station();
        Socket listener = station.own(Socket.listen(new InetSocketAddress(address(), 0)));
        Process server =
                startServer(List.of(), directory, 4, listener.localAddress().getPort());
        station.own(server::destroyForcibly);
        var _ = server.onExit().thenRun(listener::close);
        Socket socket = listener.accept();
        Channel channel = station.own(BlockServer.handshake(station.open(1, socket), socket));

        channel.send(new UnsafeBuffer(new byte[Channel.MESSAGE_BYTES]));
        channel.flush();
        until("the block arrives", () -> channel.poll(DISCARD) == 1);
        assertThat(frame(station, 1)).containsOnly(BlockServer.FILL);
        assertThat(frame(station, 2)).containsOnly(0);

        server.destroyForcibly().waitFor();
        assertThatThrownBy(() -> until("it breaks", () -> channel.poll(DISCARD) < 0))
                .isInstanceOf(BrokenChannelException.class);
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void aSmallFileSystemIsRefusedAtStart(@TempDir Path directory) throws Exception {
        String mount = "mount -t tmpfs -o size=2m tmpfs \"$0\" && exec \"$@\"";
        List<String> small = List.of("env", "unshare", "-Urm", "sh", "-c", mount, directory.toString());
        assumeTrue(start(small, List.of("true")).waitFor() == 0, "this user may not make a mount namespace");

        Process server = startServer(small, directory, 1024, 0);

        assertThat(new String(server.getInputStream().readAllBytes(), UTF_8))
                .contains("needs 9 MiB in " + directory + ", which has 2 MiB free", "remount,size=");
        assertThat(server.waitFor()).isZero();
    }

    @Test
    void aPoolLargerThanAnyMemoryIsRefused() {
        assertThatThrownBy(() -> new ShmTransport(ShmTransport.DEFAULT_DIRECTORY, Integer.MAX_VALUE))
                .isInstanceOf(TransportUnavailableException.class)
                .hasMessageContainingAll("needs 16777216 MiB in /dev/shm", "MiB free", "--shm-size");
    }

    @Test
    void theBellRingsOnceForEachArming() throws IOException {
        Port port = connect();
        Socket bell = port.far().socket();
        assertThat(port.far().channel().arm()).isTrue();
        for (int message = 0; message < 10; message++) {
            assertThat(port.send() && port.channel().flush()).isTrue();
        }

        assertThat(bell.read(1, System.nanoTime() + patience().toNanos())).hasSize(1);
        assertThatThrownBy(() -> bell.read(1, System.nanoTime() + 50_000_000))
                .isInstanceOf(SocketTimeoutException.class);
    }

    @Test
    void aPeersLastMessagesComeBeforeItsClose() {
        Port port = connect();
        assertThat(port.sendBlock() && port.send() && port.channel().flush()).isTrue();
        port.close();

        assertThatThrownBy(() -> until("it breaks", () -> port.far().work() < 0))
                .hasMessage("it closed the connection");
        assertThat(port.far().received()).isEqualTo(2);
    }

    @Test
    void lanesShareOneMappingOfAPeersPoolAndClosingFreesAll() throws IOException {
        long before = mappings();
        Station near = station();
        Station far = station();
        Port first = Port.connect(near, 0, far, 1, Station.Sockets.on(address()));
        Port second = Port.connect(near, 0, far, 1, Station.Sockets.on(address()));
        int pools = 2;
        int rings = 4;
        assertThat(mappings() - before).isEqualTo(2L * (pools + rings));

        first.close();
        assertThat(second.sendBlock()).isTrue();
        deliver(second);

        near.close();
        far.close();
        assertThat(mappings()).isEqualTo(before);
    }

    private static long mappings() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/maps")).stream()
                .filter(line -> line.contains("/dev/shm/"))
                .count();
    }

    private static byte[] frame(Station station, int frame) {
        long offset = station.frames().offset(frame);
        return station.frames().region().segment().asSlice(offset, FRAME_BYTES).toArray(JAVA_BYTE);
    }

    private static Process startServer(List<String> launcher, Path directory, int frames, int port) throws IOException {
        List<String> java = new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/java"));
        java.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        java.addAll(List.of("-cp", System.getProperty("java.class.path"), BlockServer.class.getName()));
        java.addAll(List.of(directory.toString(), Integer.toString(frames), Integer.toString(port)));
        return start(launcher, java);
    }

    private static Process start(List<String> launcher, List<String> command) throws IOException {
        List<String> all = new ArrayList<>(launcher);
        all.addAll(command);
        return new ProcessBuilder(all).redirectErrorStream(true).start();
    }
}
