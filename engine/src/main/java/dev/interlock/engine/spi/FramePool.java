package dev.interlock.engine.spi;

import dev.interlock.api.BlockReader;
import dev.interlock.shm.Region;
import java.util.Objects;
import org.agrona.UnsafeApi;

/** The memory that holds a node's blocks, side by side and aligned to pages. Transports write straight into it. */
public record FramePool(Region region) {
    /** The size of a frame. */
    public static final int FRAME_BYTES = BlockReader.BLOCK_BYTES;

    /** A pool in this process's own memory. */
    public static FramePool allocate(int frames) {
        return new FramePool(Region.allocate((long) frames * FRAME_BYTES));
    }

    /** The number of frames. */
    public int frames() {
        return (int) (region.size() / FRAME_BYTES);
    }

    /** Where a frame starts in the region's segment. */
    public long offset(int frame) {
        return (long) Objects.checkIndex(frame, frames()) * FRAME_BYTES;
    }

    /** Fills a frame with zeros. */
    public void clear(int frame) {
        UnsafeApi.setMemory(address(frame), FRAME_BYTES, (byte) 0);
    }

    /** Where a frame starts in memory. */
    public long address(int frame) {
        return region.address() + offset(frame);
    }
}
