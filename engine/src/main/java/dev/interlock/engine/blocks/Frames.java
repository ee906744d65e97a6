package dev.interlock.engine.blocks;

import dev.interlock.shm.Slab;

/**
 * A lane's share of the frame pool. A frame is reused only when its buffer has let go and no send still reads it.
 *
 * <pre>
 *  0 offered to a peer | 4 users: its buffer, and each send
 * </pre>
 */
final class Frames extends Slab {
    private static final int OFFERED = 0;
    private static final int USERS = 4;

    private final int firstFrame;
    private final int frames;
    private int owned;

    Frames(int firstFrame, int frames) {
        super(Long.BYTES, frames);
        this.firstFrame = firstFrame;
        this.frames = frames;
    }

    boolean hasFree() {
        return size() < frames;
    }

    /** Whether a frame will be free as soon as a send completes. */
    boolean isDraining() {
        return size() > owned;
    }

    /** Takes a free frame for a buffer. */
    int take() {
        int frame = firstFrame + allocate() - 1;
        owned++;
        startUse(frame);
        return frame;
    }

    /** The buffer no longer needs its frame. */
    void release(int frame) {
        owned--;
        endUse(frame);
    }

    void startUse(int frame) {
        putInt(record(frame), USERS, getInt(record(frame), USERS) + 1);
    }

    void endUse(int frame) {
        int users = getInt(record(frame), USERS) - 1;
        putInt(record(frame), USERS, users);
        if (users == 0) {
            free(record(frame));
        }
    }

    boolean isOffered(int frame) {
        return frame >= firstFrame && frame - firstFrame < frames && getByte(record(frame), OFFERED) != 0;
    }

    void offered(int frame, boolean offered) {
        putByte(record(frame), OFFERED, offered ? 1 : 0);
    }

    /** Records of one word are numbered from 1 with no gaps. */
    private int record(int frame) {
        return frame - firstFrame + 1;
    }
}
