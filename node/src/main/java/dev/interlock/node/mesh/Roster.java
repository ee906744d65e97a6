package dev.interlock.node.mesh;

import dev.interlock.node.Config;
import dev.interlock.node.StartException;
import dev.interlock.shm.Socket;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * How far each peer has come, shared by the threads of a starting node.
 *
 * <p>A node that is linked to all its peers sends each one byte, and the roster is complete once each has sent its own.
 * So no node serves before every pair is linked. A peer may leave and come back until it has sent its byte.
 */
final class Roster {
    private final Config config;
    private final int lastEpoch;
    private final long startNs;
    private final Map<Integer, Peer> peers = new TreeMap<>();
    private @Nullable StartException failure;
    private boolean ended;

    Roster(Config config, long startNs, int lastEpoch) {
        this.startNs = startNs;
        this.config = config;
        this.lastEpoch = lastEpoch;
        config.nodeIds().stream().filter(id -> id != config.nodeId()).forEach(id -> peers.put(id, new Peer()));
    }

    /** When {@code join.timeout} is up. */
    long deadlineNs() {
        return startNs + config.joinTimeout().toNanos();
    }

    synchronized Standing standing() {
        int linked = (int) peers.values().stream().filter(Peer::isLinked).count();
        return new Standing(linked, System.nanoTime() - startNs);
    }

    Terms terms() {
        return Terms.of(config, lastEpoch, isComplete());
    }

    synchronized boolean isComplete() {
        return peers.values().stream().allMatch(peer -> peer.ready);
    }

    /** Takes over a connection that a peer has made. A peer makes one at a time, so an earlier one is stale. */
    synchronized void arrive(Connection connection) {
        Peer peer = peer(connection.peerId());
        peer.dropArrival();
        peer.arrival = connection;
        if (ended) {
            peer.dropArrival();
        }
        notifyAll();
    }

    /** Hands over the peer's next connection, or null if none comes in time. */
    synchronized @Nullable Connection awaitArrival(int peerId, long deadlineNs) throws InterruptedException {
        Peer peer = peer(peerId);
        while (peer.arrival == null && deadlineNs - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadlineNs - System.nanoTime());
        }
        Connection arrival = peer.arrival;
        peer.arrival = null;
        return arrival;
    }

    /** Every lane has its channel to a peer. {@code socket} is the first lane's. */
    synchronized void link(int peerId, Socket socket) {
        Peer linked = peer(peerId);
        linked.socket = socket;
        linked.told = false;
        linked.reason = "it is still waiting for another node";
        if (peers.values().stream().allMatch(Peer::isLinked)) {
            peers.values().forEach(peer -> peer.tellOnce(deadlineNs()));
        }
    }

    /** A peer has said that it is linked to all of its own peers. */
    synchronized void ready(int peerId) {
        peer(peerId).ready = true;
        notifyAll();
    }

    /** A peer is not linked, or no longer. What fails after the deadline fails because of it, and explains nothing. */
    synchronized void miss(int peerId, String reason) {
        if (deadlineNs() - System.nanoTime() > 0) {
            Peer peer = peer(peerId);
            peer.socket = null;
            peer.reason = reason;
        }
    }

    /** Fails the start, unless it has failed already. */
    synchronized void giveUp(StartException reason) {
        if (failure == null) {
            failure = reason;
            notifyAll();
        }
    }

    /** Returns once the roster is complete, or throws why it won't be. */
    synchronized void awaitComplete() throws InterruptedException {
        while (!isComplete()) {
            long leftNs = deadlineNs() - System.nanoTime();
            if (leftNs <= 0) {
                giveUp(new StartException("node " + config.nodeId() + " " + describeMissing()));
            }
            if (failure != null) {
                throw failure;
            }
            TimeUnit.NANOSECONDS.timedWait(this, leftNs);
        }
    }

    /** Closes the connections that nobody will take any more. */
    synchronized void end() {
        ended = true;
        peers.values().forEach(Peer::dropArrival);
    }

    private String describeMissing() {
        boolean allLinked = peers.values().stream().allMatch(Peer::isLinked);
        BigDecimal seconds = BigDecimal.valueOf(config.joinTimeout().toMillis(), 3);
        return peers.entrySet().stream()
                .filter(peer ->
                        allLinked ? !peer.getValue().ready : !peer.getValue().isLinked())
                .map(peer -> "node " + peer.getKey() + " (" + peer.getValue().reason + ")")
                .collect(Collectors.joining(
                        ", ",
                        "waited " + seconds.stripTrailingZeros().toPlainString() + " s (join.timeout) in vain for ",
                        ""));
    }

    private Peer peer(int id) {
        return Objects.requireNonNull(peers.get(id));
    }

    private static final class Peer {
        private @Nullable Connection arrival;
        private @Nullable Socket socket;
        private boolean told;
        private boolean ready;
        private String reason = "it has not answered";

        boolean isLinked() {
            return socket != null;
        }

        void tellOnce(long deadlineNs) {
            if (socket != null && !told) {
                told = true;
                try {
                    socket.write(new byte[1], deadlineNs);
                } catch (IOException e) {
                    // The thread that waits for the peer's own byte meets the same failure, and starts over.
                    reason = String.valueOf(e.getMessage());
                }
            }
        }

        void dropArrival() {
            if (arrival != null) {
                arrival.socket().close();
                arrival = null;
            }
        }
    }
}
