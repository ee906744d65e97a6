package dev.interlock.node.mesh;

import dev.interlock.shm.Socket;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;

/** Swaps byte strings of bounded length with an authenticated peer. Each goes with its length in two bytes. */
final class Parcels {
    static final int MAX_BYTES = 8192;

    private Parcels() {}

    /** Both ends write before they read, which is safe since a socket's buffer holds a whole parcel. */
    static byte[] swap(Socket socket, byte[] ours, long deadlineNs) throws IOException {
        ByteBuffer parcel = ByteBuffer.allocate(Character.BYTES + checked(ours.length));
        socket.write(parcel.putChar((char) ours.length).put(ours).array(), deadlineNs);
        int length = ByteBuffer.wrap(socket.read(Character.BYTES, deadlineNs)).getChar();
        return socket.read(checked(length), deadlineNs);
    }

    private static int checked(int length) throws ProtocolException {
        if (length == 0 || length > MAX_BYTES) {
            throw new ProtocolException("a handshake message has the impossible length " + length);
        }
        return length;
    }
}
