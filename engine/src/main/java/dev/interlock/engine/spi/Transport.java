package dev.interlock.engine.spi;

import dev.interlock.shm.Poller;
import dev.interlock.shm.Socket;

/**
 * One way for a node to reach its peers. Each lane has an authenticated TCP connection to each peer, over which both
 * ends turn it into a {@link Channel}:
 *
 * <ol>
 *   <li>{@link #open} an endpoint, and swap {@linkplain Endpoint#address addresses};
 *   <li>{@link Endpoint#connect}, and swap verdicts, so that both have connected before either sends.
 * </ol>
 *
 * <p>If either end throws {@link TransportUnavailableException}, both close what they have made and try another
 * transport on the same socket. So a channel leaves the socket's stream alone until it is first used.
 */
public interface Transport extends AutoCloseable {
    /** The name by which a user chooses it. */
    String name();

    /**
     * Prepares our end of a channel. Several threads may call it at once, also for one lane, before that lane runs.
     *
     * @param peer the peer's index in the sorted list of node ids
     * @param socket the lane's connection to the peer; the caller closes it, after the channel
     * @param poller where the lane sleeps; the caller closes it, after the channel
     */
    Endpoint open(int peer, Socket socket, Poller poller);

    /** Frees what the channels shared. They are all closed by now. */
    @Override
    void close();
}
