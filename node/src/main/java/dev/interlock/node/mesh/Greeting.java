package dev.interlock.node.mesh;

import dev.interlock.shm.Socket;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * The first thing that each end says, before it is trusted. The layout is the same in every protocol version, so that
 * any two releases can tell each other theirs.
 *
 * <pre>
 * | "ILCK": 4 | version: 4 | node id: 2 | lane: 1 | linked peers: 1 | age in ns: 8 | nonce: 32 |
 * </pre>
 */
final class Greeting {
    /** The lane of a connection that only compares terms, and then ends. */
    static final int PROBE = -1;

    static final int BYTES = 52;

    private static final byte[] MAGIC = {'I', 'L', 'C', 'K'};
    private static final int VERSION_OFFSET = 4;
    private static final int NODE_ID_OFFSET = 8;
    private static final int LANE_OFFSET = 10;
    private static final int LINKED_PEERS_OFFSET = 11;
    private static final int AGE_OFFSET = 12;
    private static final int NONCE_OFFSET = 20;

    private final ByteBuffer buffer = ByteBuffer.allocate(BYTES).put(0, MAGIC);

    private Greeting() {}

    /** A greeting with a fresh nonce. */
    static Greeting of(int version, int nodeId, int lane, Standing standing) {
        Greeting greeting = new Greeting();
        greeting.buffer
                .putInt(VERSION_OFFSET, version)
                .putChar(NODE_ID_OFFSET, (char) nodeId)
                .put(LANE_OFFSET, (byte) lane)
                .put(LINKED_PEERS_OFFSET, (byte) standing.linkedPeers())
                .putLong(AGE_OFFSET, standing.ageNs())
                .put(NONCE_OFFSET, Secret.randomBytes(BYTES - NONCE_OFFSET));
        return greeting;
    }

    static Greeting read(Socket socket, long deadlineNs) throws IOException {
        if (!Arrays.equals(socket.read(MAGIC.length, deadlineNs), MAGIC)) {
            throw new ProtocolException("it does not speak Interlock's protocol; check which program uses that port");
        }
        Greeting greeting = new Greeting();
        greeting.buffer.put(MAGIC.length, socket.read(BYTES - MAGIC.length, deadlineNs));
        return greeting;
    }

    byte[] bytes() {
        byte[] bytes = new byte[BYTES];
        buffer.get(0, bytes);
        return bytes;
    }

    int version() {
        return buffer.getInt(VERSION_OFFSET);
    }

    int nodeId() {
        return buffer.getChar(NODE_ID_OFFSET);
    }

    int lane() {
        return buffer.get(LANE_OFFSET);
    }

    Standing standing() {
        return new Standing(buffer.get(LINKED_PEERS_OFFSET), buffer.getLong(AGE_OFFSET));
    }
}
