package dev.interlock.node.mesh;

import dev.interlock.engine.spi.TransportUnavailableException;
import dev.interlock.node.Config;
import dev.interlock.node.StartException;
import dev.interlock.shm.Poller;
import dev.interlock.shm.Socket;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/**
 * Links every lane to one peer, on a thread of its own, and starts over until that works.
 *
 * <p>The higher id dials. The lower one probes meanwhile: it dials only to compare terms, since a peer that is running
 * or has another node list would never call, and a caller that can't prove the secret is not believed.
 */
final class Joiner implements Runnable {
    private static final long CONNECT_TIMEOUT_NS = 1_000_000_000;
    private static final long ARRIVAL_TIMEOUT_NS = 10_000_000_000L;
    private static final long FIRST_PAUSE_NS = 5_000_000;
    private static final long LONGEST_PAUSE_NS = 200_000_000;

    /** What all of a node's joiners work with. */
    record Context(
            Config config,
            Roster roster,
            Handshake handshake,
            Refusals refusals,
            Transports transports,
            List<Poller> pollers) {}

    private final Context context;
    private final Roster roster;
    private final int peerId;
    private final InetSocketAddress address;
    private final boolean dials;
    private final List<Link> links = new ArrayList<>();
    private long pauseNs = FIRST_PAUSE_NS;
    private @Nullable Socket awaited;
    private boolean cancelled;

    Joiner(Context context, int peerId) {
        this.context = context;
        this.peerId = peerId;
        roster = context.roster();
        address = Objects.requireNonNull(context.config().nodes().get(peerId));
        dials = context.config().nodeId() > peerId;
    }

    @Override
    public void run() {
        try {
            while (!tryToJoin()) {
                if (dials) {
                    Thread.sleep(Duration.ofNanos(nextPauseNs()));
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (StartException e) {
            roster.giveUp(e);
        } catch (RuntimeException | Error e) {
            int nodeId = context.config().nodeId();
            roster.giveUp(
                    new StartException("node " + nodeId + " can't reach node " + peerId + ": " + e.getMessage(), e));
        }
    }

    /** One link for each lane, once {@link #run} has ended. */
    List<Link> links() {
        return links;
    }

    /** Ends the wait on a socket. The thread needs an interrupt too, for its other waits. */
    synchronized void cancel() {
        cancelled = true;
        CloseHelper.close(awaited);
    }

    private boolean tryToJoin() throws InterruptedException {
        try {
            link(dials ? dial(0) : awaitFirstLane());
            while (links.size() < context.config().lanes()) {
                link(dials ? dial(links.size()) : awaitNextLane());
            }
            Socket first = waitOn(links.getFirst().connection().socket());
            roster.link(peerId, first);
            first.read(1, roster.deadlineNs());
            roster.ready(peerId);
            return true;
        } catch (IOException e) {
            roster.miss(peerId, String.valueOf(e.getMessage()));
            context.refusals().dialled(address, e);
            CloseHelper.quietCloseAll(links);
            links.clear();
            return false;
        }
    }

    private Connection dial(int lane) throws IOException {
        Socket socket = waitOn(Socket.connect(address, System.nanoTime() + CONNECT_TIMEOUT_NS));
        try {
            return context.handshake().dial(socket, peerId, lane);
        } catch (IOException | RuntimeException e) {
            socket.close();
            throw e;
        }
    }

    private Connection awaitFirstLane() throws IOException, InterruptedException {
        while (true) {
            Connection connection = roster.awaitArrival(peerId, System.nanoTime() + nextPauseNs());
            if (connection != null) {
                return connection;
            }
            dial(Greeting.PROBE).socket().close();
            roster.miss(peerId, "it answers, but has not connected to this node");
        }
    }

    private Connection awaitNextLane() throws IOException, InterruptedException {
        Connection connection = roster.awaitArrival(peerId, System.nanoTime() + ARRIVAL_TIMEOUT_NS);
        if (connection == null) {
            throw new IOException("it did not connect all its lanes");
        }
        return connection;
    }

    /** The first lane chooses the pair's transport, and the others follow it. */
    private void link(Connection connection) throws IOException {
        int lane = links.size();
        Socket socket = waitOn(connection.socket());
        try {
            if (connection.lane() != lane) {
                throw new IOException("it started over");
            }
            Poller poller = context.pollers().get(lane);
            links.add(new Negotiation(context.transports(), connection, poller, roster.deadlineNs())
                    .link(lane == 0 ? connection.transport() : links.getFirst().transport()));
        } catch (TransportUnavailableException e) {
            if (context.config().transport() == connection.transport()) {
                throw e;
            }
            // Only the peer insists on this transport, so it is the one that fails.
            throw new ProtocolException("it names a transport, and " + e.getMessage());
        } finally {
            if (links.size() == lane) {
                socket.close();
            }
        }
    }

    private synchronized Socket waitOn(Socket socket) {
        awaited = socket;
        if (cancelled) {
            socket.close();
        }
        return socket;
    }

    private long nextPauseNs() {
        pauseNs = Math.min(2 * pauseNs, LONGEST_PAUSE_NS);
        return pauseNs;
    }
}
