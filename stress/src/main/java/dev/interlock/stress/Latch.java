package dev.interlock.stress;

import dev.interlock.engine.blocks.Access;
import dev.interlock.engine.blocks.Buffers;

/** The open latch of a block held in X, in a slab that all trials share. jcstress makes trials on several threads. */
final class Latch {
    private static final Buffers BUFFERS = new Buffers(1 << 20);

    private final int buffer;

    Latch() {
        synchronized (BUFFERS) {
            buffer = BUFFERS.allocate();
        }
        BUFFERS.closeLatch(buffer);
        BUFFERS.access(buffer, Access.EXCLUSIVE);
        BUFFERS.openLatch(buffer);
    }

    boolean tryPin(int access) {
        return BUFFERS.tryPin(buffer, access);
    }

    /** Returns whether the session must tell the lane. */
    boolean unpin(int access) {
        return BUFFERS.unpin(buffer, access);
    }

    /** What the lane does with a revocation. If the pins are in the way, the latch stays closed. */
    boolean tryLowerTo(int access) {
        BUFFERS.closeLatch(buffer);
        if (!BUFFERS.canLowerTo(buffer, access)) {
            return false;
        }
        BUFFERS.access(buffer, access);
        BUFFERS.openLatch(buffer);
        return true;
    }

    void free() {
        synchronized (BUFFERS) {
            BUFFERS.free(buffer);
        }
    }
}
