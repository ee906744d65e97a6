package dev.interlock.engine.spi;

import static dev.interlock.engine.spi.Channel.MESSAGE_BYTES;

import java.nio.ByteBuffer;
import org.agrona.DirectBuffer;
import org.agrona.UnsafeApi;
import org.agrona.concurrent.UnsafeBuffer;

/** Copies whole messages as seven words, which is quicker than a call to copy memory or a check of each word. */
public final class Messages {
    private Messages() {}

    /** Off-heap room for one message. */
    public static UnsafeBuffer newBuffer() {
        return new UnsafeBuffer(ByteBuffer.allocateDirect(MESSAGE_BYTES));
    }

    /** Copies a message from a buffer to an address. */
    public static void copy(DirectBuffer source, int offset, long target) {
        source.boundsCheck(offset, MESSAGE_BYTES);
        byte[] array = source.byteArray();
        long start = source.addressOffset() + offset;
        for (int word = 0; word < MESSAGE_BYTES; word += Long.BYTES) {
            UnsafeApi.putLong(target + word, UnsafeApi.getLong(array, start + word));
        }
    }

    /** Copies a message from one address to another. */
    public static void copy(long source, long target) {
        for (int word = 0; word < MESSAGE_BYTES; word += Long.BYTES) {
            UnsafeApi.putLong(target + word, UnsafeApi.getLong(source + word));
        }
    }
}
