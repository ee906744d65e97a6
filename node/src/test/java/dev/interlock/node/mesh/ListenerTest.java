package dev.interlock.node.mesh;

import static dev.interlock.node.TestCluster.all;
import static dev.interlock.node.TestCluster.assertServing;
import static dev.interlock.node.TestCluster.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.interlock.api.Node;
import dev.interlock.node.Config;
import dev.interlock.node.TestCluster;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a node does with clients that are not its peers. */
class ListenerTest {
    private static final byte[] DIALLER = {'D'};
    private static final byte[] NO_PROOF = new byte[Secret.PROOF_BYTES];

    @RegisterExtension
    final TestCluster cluster = new TestCluster();

    @Test
    void garbageGetsNoAnswerAndOneWarning() throws Exception {
        List<Node> nodes = cluster.startAll(config -> config, 1, 2);
        Random random = new Random(1);
        for (int i = 0; i < 50; i++) {
            byte[] garbage = new byte[4 + random.nextInt(500)];
            random.nextBytes(garbage);
            Socket client = cluster.connectTo(1);
            client.getOutputStream().write(garbage);
            assertDropped(client);
        }
        assertServing(nodes);
        assertThat(cluster.warnings())
                .singleElement()
                .asString()
                .startsWith("node 1 dropped a connection from 127.0.0.1: it does not speak Interlock's protocol");
    }

    @Test
    void silentClientsDoNotKeepAPeerOut() throws Exception {
        Future<Node> first = cluster.start(cluster.config(1, 1, 2));
        cluster.awaitListening(1);
        List<Socket> silent = new ArrayList<>();
        while (silent.size() < 2 * Listener.MAX_HANDSHAKES) {
            silent.add(cluster.connectTo(1));
        }
        assertDropped(silent.getFirst());
        assertThat(cluster.warnings())
                .as("dropped to make room, not for being late")
                .isEmpty();
        assertServing(all(List.of(first, cluster.start(cluster.config(2, 1, 2)))));
    }

    @Test
    void aCallerWithoutTheSecretLearnsNothingAndCannotEndAStart() throws Exception {
        Future<Node> first = cluster.start(cluster.config(1, 1, 2));
        cluster.awaitListening(1);
        byte[] senior = Greeting.of(Host.THIS.protocolVersion(), 2, 0, new Standing(63, Long.MAX_VALUE))
                .bytes();
        await("the node outlive its grace", () -> {
            try (Socket client = cluster.connectTo(1)) {
                byte[] theirs = exchange(client, senior, Greeting.BYTES);
                assertThat(exchange(client, NO_PROOF, Secret.PROOF_BYTES)).isEqualTo(NO_PROOF);
                assertDropped(client);
                return ByteBuffer.wrap(theirs).getLong(12) > 1_500_000_000;
            }
        });
        assertServing(all(List.of(first, cluster.start(cluster.config(2, 1, 2)))));
    }

    @Test
    void aProofIsGoodForOneConnectionAndOneRole() throws Exception {
        cluster.startAll(config -> config, 1);
        Secret secret = Secret.load(cluster.directory());
        byte[] ours = greeting(2, 0);

        Socket genuine = cluster.connectTo(1);
        byte[] proof = secret.prove(DIALLER, ours, exchange(genuine, ours, Greeting.BYTES));
        assertThat(exchange(genuine, proof, Secret.PROOF_BYTES))
                .isNotEqualTo(NO_PROOF)
                .isNotEqualTo(proof);

        Socket replay = cluster.connectTo(1);
        exchange(replay, ours, Greeting.BYTES);
        assertThat(exchange(replay, proof, Secret.PROOF_BYTES)).isEqualTo(NO_PROOF);

        Socket otherLane = cluster.connectTo(1);
        byte[] altered = ours.clone();
        altered[10]++;
        byte[] misplaced = secret.prove(DIALLER, ours, exchange(otherLane, altered, Greeting.BYTES));
        assertThat(exchange(otherLane, misplaced, Secret.PROOF_BYTES)).isEqualTo(NO_PROOF);
    }

    @Test
    void aPeerThatKnowsTheSecretIsStillChecked() throws Exception {
        Config config = cluster.config(2, 1, 2).build();
        Future<Node> first = cluster.start(cluster.config(1, 1, 2));
        cluster.awaitListening(1);
        byte[] terms = Terms.of(config, 0, false).encode();

        sendTerms(greeting(2, 0), 65_535, new byte[0], "impossible length 65535");
        sendTerms(greeting(2, 0), 3, new byte[] {9, 9, 9}, "malformed terms");
        sendTerms(greeting(2, 0), terms.length, Terms.of(config, 1 << 19, false).encode(), "epoch 524288");
        sendTerms(greeting(2, 1), terms.length, terms, "node 2 has no lane 1");
        sendTerms(greeting(8, 0), terms.length, terms, "node 8 has no lane 0");

        assertServing(all(List.of(first, cluster.start(cluster.config(2, 1, 2)))));
    }

    @Test
    void anotherProgramOnAPeersPortGetsOneWarning() throws Exception {
        Future<Node> second;
        try (ServerSocket other = new ServerSocket(cluster.port(1), 8, InetAddress.ofLiteral("127.0.0.1"))) {
            second = cluster.start(cluster.config(2, 1, 2));
            for (int i = 0; i < 4; i++) {
                try (Socket caller = other.accept()) {
                    exchange(caller, "220 ready\r\n".getBytes(StandardCharsets.US_ASCII), Greeting.BYTES);
                }
            }
        }
        assertServing(all(List.of(cluster.start(cluster.config(1, 1, 2)), second)));
        assertThat(cluster.warnings())
                .singleElement()
                .asString()
                .startsWith("node 2 can't use 127.0.0.1:" + cluster.port(1) + ": it does not speak");
    }

    @Test
    void listensOnItsOwnAddressAlone() throws Exception {
        cluster.startAll(config -> config, 1);
        // A listener on the wildcard address would make this port busy on every address.
        try (ServerSocket beside = new ServerSocket(cluster.port(1), 1, InetAddress.ofLiteral("127.0.0.2"))) {
            assertThat(beside.isBound()).isTrue();
        }
    }

    private void sendTerms(byte[] ours, int length, byte[] terms, String warning) throws Exception {
        Socket client = cluster.connectTo(1);
        byte[] theirs = exchange(client, ours, Greeting.BYTES);
        exchange(client, Secret.load(cluster.directory()).prove(DIALLER, ours, theirs), Secret.PROOF_BYTES);
        client.getOutputStream()
                .write(ByteBuffer.allocate(2 + terms.length)
                        .putChar((char) length)
                        .put(terms)
                        .array());
        await(warning, () -> cluster.warnings().stream().anyMatch(line -> line.contains(warning)));
    }

    private static byte[] greeting(int nodeId, int lane) {
        return Greeting.of(Host.THIS.protocolVersion(), nodeId, lane, new Standing(0, 0))
                .bytes();
    }

    private static byte[] exchange(Socket socket, byte[] request, int replyBytes) throws IOException {
        socket.getOutputStream().write(request);
        return socket.getInputStream().readNBytes(replyBytes);
    }

    private static void assertDropped(Socket client) throws IOException {
        try {
            assertThat(client.getInputStream().read()).isEqualTo(-1);
        } catch (SocketException e) {
            assertThat(e).hasMessageContaining("reset");
        }
    }
}
