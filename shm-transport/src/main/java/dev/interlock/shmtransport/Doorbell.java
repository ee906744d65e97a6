package dev.interlock.shmtransport;

import dev.interlock.shm.Poller;
import dev.interlock.shm.Socket;
import dev.interlock.shm.Watch;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/** The socket beside the rings. A byte on it wakes the peer, and its end is how a peer's death shows. */
final class Doorbell implements AutoCloseable {
    /** A lane that spins never sleeps in the poller, and has to look for itself: about every millisecond. */
    private static final int IDLE_POLLS_PER_CHECK = 1 << 15;

    private final Socket socket;
    private final Watch watch;
    private final UnsafeBuffer bytes = new UnsafeBuffer(ByteBuffer.allocateDirect(64));
    private int idlePolls;

    Doorbell(Socket socket, Poller poller) {
        this.socket = socket;
        watch = poller.watch(socket.descriptor());
    }

    /** A socket that is too full for the byte holds others, which wake the peer just as well. */
    void ring() throws IOException {
        socket.send(bytes.addressOffset(), 1);
    }

    /** Counts a poll that found nothing, and says whether it is time to {@link #answer}. */
    boolean needsAnswer() {
        return watch.takeFired() || (++idlePolls & (IDLE_POLLS_PER_CHECK - 1)) == 0;
    }

    /** Silences the bell, and throws if the peer has gone. */
    void answer() throws IOException {
        socket.receive(bytes.addressOffset(), bytes.capacity());
    }

    @Override
    public void close() {
        watch.close();
    }
}
