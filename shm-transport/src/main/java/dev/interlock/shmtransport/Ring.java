package dev.interlock.shmtransport;

import dev.interlock.engine.spi.Channel;

/**
 * The layout of a ring with one writer and one reader.
 *
 * <pre>
 *  ring:  0 slots | PROGRESS: how many messages the reader has finished with
 *         | AWAKE: the last message that the reader was marked for, and came back to by itself
 *  slot:  0 message | 56 stamp
 * </pre>
 *
 * <p>A slot is one cache line, and its stamp says that it holds message n, so a message moves just that line between
 * cores. A reader that means to sleep swaps {@link #ARMED} into the stamp that it waits for. The writer swaps the real
 * stamp in, and so learns whether to ring. Both are atomic operations on one word: either the reader sees the message,
 * or the writer sees the mark.
 */
final class Ring {
    static final int SLOTS = 1024;
    static final int STAMP = Channel.MESSAGE_BYTES;
    static final int SLOT_BYTES = STAMP + Long.BYTES;
    static final int PROGRESS = SLOTS * SLOT_BYTES;
    static final int AWAKE = PROGRESS + SLOT_BYTES;
    static final int BYTES = AWAKE + SLOT_BYTES;

    /** Messages are numbered from 1, so neither of these is a message's stamp. */
    static final long ARMED = -1;

    static final long EMPTY = 0;

    private Ring() {}

    /** The offset of a message's slot. */
    static int slot(long number) {
        return ((int) number & (SLOTS - 1)) * SLOT_BYTES;
    }
}
