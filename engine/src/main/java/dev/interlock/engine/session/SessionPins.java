package dev.interlock.engine.session;

import dev.interlock.engine.blocks.Access;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The handles through which one session has blocks pinned. */
final class SessionPins {
    private final List<ReaderHandle> pinned = new ArrayList<>(64);

    void add(ReaderHandle handle) {
        pinned.add(handle);
    }

    void remove(ReaderHandle handle) {
        pinned.remove(pinned.lastIndexOf(handle));
    }

    boolean isEmpty() {
        return pinned.isEmpty();
    }

    /** The handle that has a block pinned most strongly, if any has. */
    @Nullable
    ReaderHandle strongestOn(long file, long block) {
        ReaderHandle strongest = null;
        int access = Access.NONE;
        for (int i = 0; i < pinned.size(); i++) {
            if (pinned.get(i).accessTo(file, block) > access) {
                strongest = pinned.get(i);
                access = strongest.accessTo(file, block);
            }
        }
        return strongest;
    }

    void unpinAll() {
        while (!pinned.isEmpty()) {
            pinned.getLast().close();
        }
    }
}
