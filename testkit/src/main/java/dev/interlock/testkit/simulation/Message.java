package dev.interlock.testkit.simulation;

import dev.interlock.engine.codec.Kind;
import dev.interlock.engine.codec.MessageDecoder;
import dev.interlock.engine.codec.MessageEncoder;
import dev.interlock.engine.spi.Channel;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * A message between two simulated nodes, which are named by their indexes.
 *
 * @param bytes what is on the wire
 * @param block the block that travels with it, which is empty for a plain message, and zeros until it has been read
 *     from its source frame
 */
@SuppressWarnings("exports") // The codec is the engine's own, and only tests of the engine look inside.
public record Message(int from, int to, int lane, UnsafeBuffer bytes, UnsafeBuffer block) {
    private static final UnsafeBuffer NO_BLOCK = new UnsafeBuffer(new byte[0]);

    static Message copyOf(int from, int to, int lane, DirectBuffer source) {
        byte[] bytes = new byte[Channel.MESSAGE_BYTES];
        source.getBytes(0, bytes);
        return new Message(from, to, lane, new UnsafeBuffer(bytes), NO_BLOCK);
    }

    Message withBlock(int blockBytes) {
        return new Message(from, to, lane, bytes, new UnsafeBuffer(new byte[blockBytes]));
    }

    public boolean hasBlock() {
        return block.capacity() > 0;
    }

    public Kind kind() {
        return fields().kind();
    }

    public MessageDecoder fields() {
        return new MessageDecoder().wrap(bytes, 0, Channel.MESSAGE_BYTES, 0);
    }

    /** Changes the message in place, to plant a fault. */
    public MessageEncoder edit() {
        return new MessageEncoder().wrap(bytes, 0);
    }

    @Override
    public String toString() {
        return from + ">" + to + " lane " + lane + (hasBlock() ? " with a block " : " ") + fields();
    }
}
