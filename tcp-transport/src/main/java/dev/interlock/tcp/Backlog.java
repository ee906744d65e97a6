package dev.interlock.tcp;

import dev.interlock.shm.Region;
import dev.interlock.shm.Socket;
import java.io.IOException;
import org.agrona.UnsafeApi;
import org.agrona.concurrent.UnsafeBuffer;

/** Bytes on their way to or from a socket. They are added at the end, taken from the start, and always contiguous. */
final class Backlog implements AutoCloseable {
    private static final int CAPACITY = 128 << 10;

    private final Region region = Region.allocate(CAPACITY);
    private final UnsafeBuffer buffer = new UnsafeBuffer(region.address(), CAPACITY);
    private int start;
    private int end;

    UnsafeBuffer buffer() {
        return buffer;
    }

    long address(int offset) {
        return buffer.addressOffset() + offset;
    }

    int start() {
        return start;
    }

    int size() {
        return end - start;
    }

    boolean hasRoom(int bytes) {
        return end + bytes <= CAPACITY;
    }

    /** Adds bytes for the caller to fill in, and returns their offset. */
    int append(int bytes) {
        end += bytes;
        return end - bytes;
    }

    /** Drops bytes. They stay readable until more are added. */
    void consume(int bytes) {
        start += bytes;
    }

    /** Offers everything to the socket, in one system call. */
    void sendTo(Socket socket) throws IOException {
        consume(socket.send(address(start), size()));
        compact();
    }

    /** Takes what fits from the socket, in one system call. */
    void receiveFrom(Socket socket) throws IOException {
        compact();
        end += socket.receive(address(end), CAPACITY - end);
    }

    @Override
    public void close() {
        region.close();
    }

    /** Moves no more bytes than it frees, so a slow socket can't make it quadratic. */
    private void compact() {
        int size = size();
        if (start > 0 && start >= size) {
            UnsafeApi.copyMemory(address(start), address(0), size);
            start = 0;
            end = size;
        }
    }
}
