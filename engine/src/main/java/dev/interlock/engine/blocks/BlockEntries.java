package dev.interlock.engine.blocks;

import dev.interlock.engine.codec.MessageDecoder;
import dev.interlock.shm.KeyedSlab;
import dev.interlock.shm.Links;
import dev.interlock.shm.Slab;

/**
 * The GrdEntry of each block that this lane masters: which nodes have a copy, and the fetches that await their turn.
 *
 * <pre>
 *  entry: 20 first fetch | 24 holders | 32 busy
 *  fetch:  0 links | 8 frame | 12 node | 13 access | 14 flags
 * </pre>
 */
final class BlockEntries extends KeyedSlab {
    private static final int FIRST_FETCH = FIELDS;
    private static final int HOLDERS = 24;
    private static final int BUSY = 32;

    final Fetches fetches;

    BlockEntries(int blocks) {
        super(40, blocks);
        fetches = new Fetches(blocks);
    }

    long holders(int entry) {
        return getLong(entry, HOLDERS);
    }

    void holders(int entry, long nodes) {
        putLong(entry, HOLDERS, nodes);
    }

    /** Whether a turn is under way, which a DONE will end. */
    boolean isBusy(int entry) {
        return getByte(entry, BUSY) != 0;
    }

    void busy(int entry, boolean busy) {
        putByte(entry, BUSY, busy ? 1 : 0);
    }

    int firstFetch(int entry) {
        return getInt(entry, FIRST_FETCH);
    }

    void addFetch(int entry, int node, MessageDecoder fetch) {
        putInt(entry, FIRST_FETCH, fetches.links.append(firstFetch(entry), fetches.add(node, fetch)));
    }

    void removeFetch(int entry, int fetch) {
        putInt(entry, FIRST_FETCH, fetches.links.remove(firstFetch(entry), fetch));
        fetches.free(fetch);
    }

    @Override
    public void close() {
        super.close();
        fetches.close();
    }

    static final class Fetches extends Slab {
        private static final int FRAME = 8;
        private static final int NODE = 12;
        private static final int ACCESS = 13;
        private static final int FLAGS = 14;

        private final Links links = new Links(this, 0);

        private Fetches(int fetches) {
            super(16, fetches);
        }

        int frame(int fetch) {
            return getInt(fetch, FRAME);
        }

        int node(int fetch) {
            return getByte(fetch, NODE);
        }

        int access(int fetch) {
            return getByte(fetch, ACCESS);
        }

        int flags(int fetch) {
            return getByte(fetch, FLAGS);
        }

        private int add(int node, MessageDecoder message) {
            int fetch = allocate();
            putInt(fetch, FRAME, message.frame());
            putByte(fetch, NODE, node);
            putByte(fetch, ACCESS, message.mode());
            putByte(fetch, FLAGS, message.flags());
            return fetch;
        }
    }
}
