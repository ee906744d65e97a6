package dev.interlock.engine.messaging;

import dev.interlock.engine.codec.Kind;
import dev.interlock.engine.codec.MessageEncoder;
import dev.interlock.engine.spi.Channel;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/** Room to write one message at a time. */
public final class Draft {
    private final UnsafeBuffer buffer = new UnsafeBuffer(new byte[Channel.MESSAGE_BYTES]);
    private final MessageEncoder encoder = new MessageEncoder().wrap(buffer, 0);

    /** Starts a message about a resource or a block, with every other field zero. */
    public MessageEncoder begin(Kind kind, long high, long low) {
        buffer.putLong(MessageEncoder.kindEncodingOffset(), 0);
        return encoder.kind(kind)
                .high(high)
                .low(low)
                .session(0)
                .stamp(0)
                .request(0)
                .frame(0);
    }

    /** Starts with a copy of another message. */
    MessageEncoder copy(DirectBuffer message, int offset) {
        buffer.putBytes(0, message, offset, Channel.MESSAGE_BYTES);
        return encoder;
    }

    public DirectBuffer buffer() {
        return buffer;
    }
}
