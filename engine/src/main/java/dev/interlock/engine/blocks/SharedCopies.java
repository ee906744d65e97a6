package dev.interlock.engine.blocks;

import static dev.interlock.shm.Slab.NONE;

/** The copies that another node may have too, oldest first. With no storage, only these can be evicted. */
final class SharedCopies {
    private final Buffers buffers;
    private int first = NONE;

    SharedCopies(Buffers buffers) {
        this.buffers = buffers;
    }

    /** Lists a buffer or not, as its access now requires. */
    void update(int buffer) {
        boolean shared = buffers.access(buffer) == Access.SHARED;
        if (shared != buffers.evictable.isLinked(buffer)) {
            first = shared ? buffers.evictable.append(first, buffer) : buffers.evictable.remove(first, buffer);
        }
    }

    /** Takes the oldest copy that nobody here is using off the list, or returns {@code NONE}. */
    int takeIdle() {
        for (int buffer = first; buffer != NONE; buffer = buffers.evictable.next(buffer)) {
            if (buffers.isIdle(buffer)) {
                first = buffers.evictable.remove(first, buffer);
                return buffer;
            }
        }
        return NONE;
    }
}
