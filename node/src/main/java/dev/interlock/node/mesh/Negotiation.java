package dev.interlock.node.mesh;

import dev.interlock.engine.spi.Channel;
import dev.interlock.engine.spi.Endpoint;
import dev.interlock.engine.spi.TransportUnavailableException;
import dev.interlock.node.TransportChoice;
import dev.interlock.shm.Poller;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import org.agrona.CloseHelper;

/** Turns a connection into a channel. Both ends run the same steps, and so come to the same transport. */
final class Negotiation {
    private static final List<TransportChoice> BEST_FIRST =
            List.of(TransportChoice.SHM, TransportChoice.VERBS, TransportChoice.TCP);
    private static final byte FAILED = 0;
    private static final byte SUCCEEDED = 1;

    private final Transports transports;
    private final Connection connection;
    private final Poller poller;
    private final long deadlineNs;

    Negotiation(Transports transports, Connection connection, Poller poller, long deadlineNs) {
        this.transports = transports;
        this.connection = connection;
        this.poller = poller;
        this.deadlineNs = deadlineNs;
    }

    /** Tries the transports that {@code choice} allows, and throws {@link TransportUnavailableException} if all fail. */
    Link link(TransportChoice choice) throws IOException {
        boolean auto = choice == TransportChoice.AUTO;
        StringJoiner passedOver =
                new StringJoiner("; ").setEmptyValue(auto ? "both are on this host" : "the setting transport names it");
        for (TransportChoice transport : auto ? BEST_FIRST : List.of(choice)) {
            try {
                return new Link(connection, attempt(transport), transport, passedOver.toString());
            } catch (TransportUnavailableException e) {
                passedOver.add(transport + " is unavailable (" + e.getMessage() + ")");
            }
        }
        throw new TransportUnavailableException(passedOver.toString());
    }

    private Channel attempt(TransportChoice transport) throws IOException {
        try (Endpoint endpoint = step(() -> transports.open(transport, connection, poller))) {
            byte[] peerAddress = swapSuccess(endpoint.address());
            Channel channel = step(() -> endpoint.connect(peerAddress));
            try {
                swapSuccess(new byte[0]);
                return channel;
            } catch (IOException | RuntimeException e) {
                CloseHelper.quietClose(channel);
                throw e;
            }
        }
    }

    /** If the step fails, the peer gets the reason in place of the success that it waits for. */
    private <T> T step(Step<T> step) throws IOException {
        try {
            return step.run();
        } catch (TransportUnavailableException e) {
            swap(FAILED, String.valueOf(e.getMessage()).getBytes(StandardCharsets.UTF_8));
            throw e;
        }
    }

    private byte[] swapSuccess(byte[] ours) throws IOException {
        byte[] theirs = swap(SUCCEEDED, ours);
        byte[] body = Arrays.copyOfRange(theirs, 1, theirs.length);
        if (theirs[0] != SUCCEEDED) {
            throw new TransportUnavailableException(
                    "node " + connection.peerId() + " says: " + new String(body, StandardCharsets.UTF_8));
        }
        return body;
    }

    private byte[] swap(byte verdict, byte[] body) throws IOException {
        byte[] parcel =
                ByteBuffer.allocate(1 + body.length).put(verdict).put(body).array();
        return Parcels.swap(connection.socket(), parcel, deadlineNs);
    }

    private interface Step<T> {
        T run() throws IOException;
    }
}
