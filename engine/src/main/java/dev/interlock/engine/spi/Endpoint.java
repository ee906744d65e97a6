package dev.interlock.engine.spi;

/** Our end of a channel that is not connected yet. {@link Transport} gives the steps. */
public interface Endpoint extends AutoCloseable {
    /** What the peer needs to reach this end. It may hold keys, so only an authenticated peer gets it. */
    byte[] address();

    /**
     * Makes the channel, at most once. The channel takes over whatever the endpoint holds.
     *
     * @throws TransportUnavailableException if the address is malformed, or this transport can't reach it
     */
    Channel connect(byte[] peerAddress);

    /** Frees what no channel has taken over. So it is harmless after {@link #connect}, and then not needed. */
    @Override
    void close();
}
