package dev.interlock.shmtransport;

import dev.interlock.engine.spi.FramePool;
import dev.interlock.shm.SharedFile;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** Maps each peer's frames once for all lanes, since a mapping costs page tables and TLB entries. */
final class PeerPools {
    private final Map<SharedFile.Handle, Mapping> mappings = new HashMap<>();

    /** Each call is matched by one {@link Mapping#release}. */
    synchronized Mapping acquire(SharedFile.Handle handle) throws IOException {
        Mapping mapping = mappings.get(handle);
        if (mapping == null) {
            mapping = new Mapping(handle, new FramePool(handle.map()));
            mappings.put(handle, mapping);
        }
        mapping.users++;
        return mapping;
    }

    /** One peer's frames. A dead peer's memory is freed once every node has released it. */
    final class Mapping {
        private final SharedFile.Handle handle;
        private final FramePool frames;
        private int users;

        private Mapping(SharedFile.Handle handle, FramePool frames) {
            this.handle = handle;
            this.frames = frames;
        }

        FramePool frames() {
            return frames;
        }

        void release() {
            synchronized (PeerPools.this) {
                if (--users == 0) {
                    mappings.remove(handle);
                    frames.region().close();
                }
            }
        }
    }
}
