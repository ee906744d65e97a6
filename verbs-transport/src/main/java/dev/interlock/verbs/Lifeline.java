package dev.interlock.verbs;

import dev.interlock.shm.Poller;
import dev.interlock.shm.Socket;
import dev.interlock.shm.Watch;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Notices a peer's end through the handshake's socket, since an idle queue pair never does. */
final class Lifeline {
    private static final int IDLE_POLLS_PER_CHECK = 1 << 14;

    private final MemorySegment scratch = Arena.ofAuto().allocate(1);
    private final Socket socket;
    private final Watch watch;
    private int idlePolls;

    Lifeline(Socket socket, Poller poller, Resources owner) {
        this.socket = socket;
        watch = poller.watch(socket.descriptor());
        owner.onClose(watch::close);
    }

    /** Counts an idle poll, and says whether a {@link #check} is worth its system call. A spinning lane never sleeps. */
    boolean isCheckDue() {
        return watch.takeFired() || ++idlePolls % IDLE_POLLS_PER_CHECK == 0;
    }

    /** Returns why the peer is lost, or null if it isn't. */
    @Nullable
    String check() {
        try {
            return socket.receive(scratch.address(), 1) == 0 ? null : "it wrote to a socket that should be silent";
        } catch (IOException e) {
            return e.getMessage();
        }
    }
}
