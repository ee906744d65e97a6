package dev.interlock.engine.spi;

/**
 * One lane's channels to all its peers, and the place where its LMS thread sleeps. The lane's current writer calls
 * everything but {@link #sleep} and {@link #wake}.
 */
public interface Network extends AutoCloseable {
    /** The channel to a peer, by its index in the sorted list of node ids. The lane sends and flushes through it. */
    Channel channel(int peer);

    /** As {@link Channel#poll}, over all channels. */
    int poll(Receiver receiver);

    /** As {@link Channel#arm}, over all channels. */
    boolean arm();

    /** As {@link Channel#disarm}, over all channels. */
    void disarm();

    /**
     * Sleeps until an armed channel has input or breaks, {@link #wake} is called, or the time is up. It may return
     * early. Only the LMS thread calls it, and other threads may use the channels meanwhile.
     *
     * @param timeoutNs rounded up to the timer's grain; {@link Long#MAX_VALUE} for none
     */
    void sleep(long timeoutNs);

    /** Ends the current or the next {@link #sleep}. Any thread may call it, even after {@link #close}. */
    void wake();

    /** Closes every channel. Nobody sleeps here any more when it is called. */
    @Override
    void close();
}
