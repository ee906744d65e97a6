package dev.interlock.engine.spi;

import org.agrona.DirectBuffer;

/**
 * One lane's reliable, ordered path to one peer, for messages and for blocks.
 *
 * <p>One thread uses a channel at a time, though not always the same one. No method blocks or allocates. Each may throw
 * {@link BrokenChannelException}, after which the channel can only be closed.
 */
public interface Channel extends AutoCloseable {
    /** The size of every message. A transport can add 8 bytes of its own and still fill just one cache line. */
    int MESSAGE_BYTES = 56;

    /** The name of the transport that made this channel. */
    String transport();

    /**
     * Copies a message from the start of {@code message}. It may stay here until {@link #flush}.
     *
     * @return false if the channel is full, in which case nothing was sent
     */
    boolean send(DirectBuffer message);

    /**
     * Like {@link #send}, and writes our {@code sourceFrame} into the peer's {@code targetFrame}. The block is whole
     * before the peer sees the message. The source must stay unchanged until {@link #blocksSent} covers it. A target
     * outside the peer's frame pool breaks the channel.
     */
    boolean sendBlock(DirectBuffer message, int sourceFrame, int targetFrame);

    /**
     * How many of the blocks accepted so far, in order, no longer need their source frames. It catches up through
     * {@link #flush} and {@link #poll} alone, with no further sends.
     */
    long blocksSent();

    /**
     * Pushes out what was sent, and wakes the peer if it sleeps. It costs next to nothing when there is nothing to do.
     *
     * @return false if some output has to wait for another call
     */
    boolean flush();

    /**
     * Hands a bounded number of messages to {@code receiver}, which may send on this channel meanwhile.
     *
     * @return how many; 0 only if no whole message has arrived
     */
    int poll(Receiver receiver);

    /**
     * Asks that the next message end the sleep of the lane's poller. It may be called when armed already.
     *
     * @return false if input may have come too early to do that, so that the caller must poll and arm again
     */
    boolean arm();

    /** Lets messages come without waking anyone, since a thread is polling. A new channel is disarmed. */
    void disarm();

    /** Ends the channel, and leaves its socket open. Closing that breaks the peer's end, once it polls or is woken. */
    @Override
    void close();
}
