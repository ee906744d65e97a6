package dev.interlock.node.mesh;

import dev.interlock.node.Config;
import dev.interlock.shm.Socket;
import java.io.IOException;
import java.net.ProtocolException;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Optional;

/**
 * Opens every connection: greetings, then proofs of the secret, then terms.
 *
 * <p>A proof covers both greetings, so both nonces, both ids and the lane: it is of no use on another connection. It
 * also covers its maker's role, so it can't be reflected. The dialler proves first, so whoever connects to a node's
 * port gets nothing that depends on the secret.
 */
final class Handshake {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final byte[] DIALLER = {'D'};
    private static final byte[] LISTENER = {'L'};

    private final Config config;
    private final int version;
    private final Secret secret;
    private final Roster roster;

    Handshake(Config config, int version, Secret secret, Roster roster) {
        this.config = config;
        this.version = version;
        this.secret = secret;
        this.roster = roster;
    }

    /** The side of the node that connected, to what should be the node {@code peerId}. */
    Connection dial(Socket socket, int peerId, int lane) throws IOException {
        long deadlineNs = System.nanoTime() + TIMEOUT.toNanos();
        Greeting ours = Greeting.of(version, config.nodeId(), lane, roster.standing());
        socket.write(ours.bytes(), deadlineNs);
        Greeting theirs = Greeting.read(socket, deadlineNs);
        checkVersion(theirs);

        socket.write(proof(DIALLER, ours, theirs), deadlineNs);
        if (!MessageDigest.isEqual(socket.read(Secret.PROOF_BYTES, deadlineNs), proof(LISTENER, ours, theirs))) {
            throw wrongSecret(theirs);
        }

        Connection connection = agree(socket, theirs, deadlineNs);
        if (theirs.nodeId() != peerId || theirs.lane() != lane) {
            throw new ProtocolException("node " + theirs.nodeId() + " answered in its place");
        }
        return connection;
    }

    /** The side of the node that accepted. */
    Connection answer(Socket socket) throws IOException {
        long deadlineNs = System.nanoTime() + TIMEOUT.toNanos();
        Greeting theirs = Greeting.read(socket, deadlineNs);
        Greeting ours = Greeting.of(version, config.nodeId(), theirs.lane(), roster.standing());
        socket.write(ours.bytes(), deadlineNs);
        checkVersion(theirs);

        if (!MessageDigest.isEqual(socket.read(Secret.PROOF_BYTES, deadlineNs), proof(DIALLER, theirs, ours))) {
            // A blank proof lets the dialler tell a wrong secret from a lost connection.
            socket.write(new byte[Secret.PROOF_BYTES], deadlineNs);
            throw wrongSecret(theirs);
        }
        socket.write(proof(LISTENER, theirs, ours), deadlineNs);

        Connection connection = agree(socket, theirs, deadlineNs);
        if (theirs.lane() != Greeting.PROBE && !mayDial(theirs)) {
            throw new ProtocolException("node " + theirs.nodeId() + " has no lane " + theirs.lane() + " to this node");
        }
        return connection;
    }

    private boolean mayDial(Greeting theirs) {
        return config.nodes().containsKey(theirs.nodeId())
                && theirs.nodeId() > config.nodeId()
                && theirs.lane() >= 0
                && theirs.lane() < config.lanes();
    }

    private void checkVersion(Greeting theirs) throws Disagreement {
        if (theirs.version() != version) {
            throw new Disagreement(
                    theirs,
                    false,
                    "it speaks protocol version " + theirs.version() + " and this node speaks " + version
                            + "; run the same Interlock release everywhere");
        }
    }

    private byte[] proof(byte[] role, Greeting dialler, Greeting listener) {
        return secret.prove(role, dialler.bytes(), listener.bytes());
    }

    private Disagreement wrongSecret(Greeting theirs) {
        return new Disagreement(
                theirs, false, "it has a different secret; " + secret.file() + " must be the same on every node");
    }

    private Connection agree(Socket socket, Greeting greeting, long deadlineNs) throws IOException {
        Terms ours = roster.terms();
        Terms theirs = Terms.decode(Parcels.swap(socket, ours.encode(), deadlineNs));
        Optional<String> conflict = ours.conflictWith(theirs);
        if (conflict.isPresent()) {
            throw new Disagreement(greeting, true, conflict.get());
        }
        return new Connection(
                socket, greeting.nodeId(), greeting.lane(), ours.transportWith(theirs), theirs.lastEpoch());
    }
}
