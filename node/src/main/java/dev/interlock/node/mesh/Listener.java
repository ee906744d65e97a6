package dev.interlock.node.mesh;

import dev.interlock.shm.Socket;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.SequencedSet;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Answers on a node's port for as long as the node runs. Each handshake has a thread of its own. When there are too
 * many, the oldest is dropped: a real peer needs only a moment, so silent clients can't keep it out.
 */
final class Listener implements AutoCloseable {
    static final int MAX_HANDSHAKES = 128;

    private static final long PAUSE_AFTER_ERROR_MS = 100;

    private final Socket socket;
    private final Handshake handshake;
    private final Roster roster;
    private final Refusals refusals;
    private final ExecutorService threads = Executors.newThreadPerTaskExecutor(
            Thread.ofPlatform().daemon().name("interlock-listener").factory());
    private final SequencedSet<Socket> pending = new LinkedHashSet<>();
    private boolean closed;

    /** Takes over a listening socket. */
    Listener(Socket socket, Handshake handshake, Roster roster, Refusals refusals) {
        this.socket = socket;
        this.handshake = handshake;
        this.roster = roster;
        this.refusals = refusals;
    }

    void start() {
        threads.execute(() -> {
            try {
                while (acceptOne()) {}
            } catch (InterruptedException closing) {
                Thread.currentThread().interrupt();
            }
        });
    }

    @Override
    public void close() {
        socket.close();
        synchronized (this) {
            closed = true;
            pending.forEach(Socket::close);
        }
        threads.close();
    }

    private boolean acceptOne() throws InterruptedException {
        try {
            Socket client = socket.accept();
            return client != null && admit(client);
        } catch (IOException outOfDescriptors) {
            refusals.warnOnce(String.valueOf(outOfDescriptors.getMessage()));
            Thread.sleep(PAUSE_AFTER_ERROR_MS);
            return true;
        }
    }

    private synchronized boolean admit(Socket client) throws InterruptedException {
        if (closed) {
            client.close();
            return false;
        }
        pending.add(client);
        threads.execute(() -> answer(client));
        while (pending.size() > MAX_HANDSHAKES) {
            pending.getFirst().close();
            wait();
        }
        return true;
    }

    private void answer(Socket client) {
        try {
            Connection connection = handshake.answer(client);
            if (connection.lane() == Greeting.PROBE) {
                client.close();
            } else {
                roster.arrive(connection);
            }
        } catch (IOException e) {
            refusals.answered(client.remoteAddress(), e);
            client.close();
        } finally {
            finish(client);
        }
    }

    private synchronized void finish(Socket client) {
        pending.remove(client);
        notifyAll();
    }
}
