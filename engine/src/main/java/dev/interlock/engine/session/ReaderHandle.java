package dev.interlock.engine.session;

import static dev.interlock.shm.Slab.NONE;

import dev.interlock.api.BlockReader;
import dev.interlock.api.Counter;
import dev.interlock.api.InterlockException;
import dev.interlock.engine.blocks.Access;
import dev.interlock.engine.blocks.Buffers;
import dev.interlock.engine.codec.Kind;
import dev.interlock.engine.core.Counters;
import dev.interlock.engine.core.NodeContext;
import dev.interlock.engine.core.Request;
import dev.interlock.engine.lms.LaneGate;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The engine's {@link BlockReader}, and all that a writer shares with it. */
class ReaderHandle implements BlockReader, Operation {
    static final ValueLayout.OfShort SHORT = ValueLayout.JAVA_SHORT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    static final ValueLayout.OfInt INT = ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    static final ValueLayout.OfLong LONG = ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

    final NodeContext node;
    final Caller caller;
    final MemorySegment frames;

    private final LaneGate[] lanes;
    private final SessionPins pins;
    private final Counters counters;
    private final int access;
    private long file;
    private long block;
    private int lane;
    private int buffer = NONE;
    private long frameOffset;

    ReaderHandle(NodeContext node, LaneGate[] lanes, Caller caller, SessionPins pins, Counters counters, int access) {
        this.node = node;
        this.lanes = lanes;
        this.caller = caller;
        this.pins = pins;
        this.counters = counters;
        this.access = access;
        frames = node.frames().region().segment();
    }

    @Override
    public final void pin(long file, long block) {
        caller.checkReady();
        if (!pinOrAsk(file, block, 0)) {
            caller.await(EngineSession.NO_TIMEOUT);
        }
    }

    @Override
    public final void pin(long file, long block, Duration timeout) {
        long timeoutNs = EngineSession.toNanos(timeout);
        caller.checkReady();
        if (!pinOrAsk(file, block, 0)) {
            caller.await(timeoutNs);
        }
    }

    @Override
    public final boolean pinAsync(long file, long block, long timeoutNs, long token) {
        caller.checkReadyForAsync();
        return pinOrAsk(file, block, 0) || caller.start(Math.max(0, timeoutNs), token);
    }

    @Override
    public final boolean isPinned() {
        return buffer != NONE;
    }

    @Override
    public final long version() {
        at(0, 0);
        long version = buffers().version(buffer);
        // A node stops before its buffers are wiped, so the check must follow the read.
        VarHandle.acquireFence();
        node.lifecycle().checkRunning();
        return version;
    }

    @Override
    public final byte getByte(int offset) {
        try {
            return frames.get(ValueLayout.JAVA_BYTE, at(offset, Byte.BYTES));
        } catch (IllegalStateException e) {
            throw explain(e);
        }
    }

    @Override
    public final short getShort(int offset) {
        try {
            return frames.get(SHORT, at(offset, Short.BYTES));
        } catch (IllegalStateException e) {
            throw explain(e);
        }
    }

    @Override
    public final int getInt(int offset) {
        try {
            return frames.get(INT, at(offset, Integer.BYTES));
        } catch (IllegalStateException e) {
            throw explain(e);
        }
    }

    @Override
    public final long getLong(int offset) {
        try {
            return frames.get(LONG, at(offset, Long.BYTES));
        } catch (IllegalStateException e) {
            throw explain(e);
        }
    }

    @Override
    public final void getBytes(int offset, byte[] target, int targetOffset, int length) {
        try {
            MemorySegment.copy(frames, ValueLayout.JAVA_BYTE, at(offset, length), target, targetOffset, length);
        } catch (IllegalStateException e) {
            throw explain(e);
        }
    }

    @Override
    public final void getBytes(int offset, MemorySegment target, long targetOffset, int length) {
        try {
            MemorySegment.copy(frames, at(offset, length), target, targetOffset, length);
        } catch (IllegalStateException e) {
            throw explain(e);
        }
    }

    @Override
    public final void close() {
        if (buffer != NONE) {
            if (access == Access.EXCLUSIVE) {
                buffers().version(buffer, node.scn().tick());
            }
            pins.remove(this);
            int pinned = buffer;
            buffer = NONE;
            if (buffers().unpin(pinned, access)) {
                tellLane(Kind.UNPINNED, file, block);
            }
        }
    }

    @Override
    public final @Nullable InterlockException onGranted(Request request) {
        return adopt(request.record()) ? null : node.lifecycle().stopped();
    }

    @Override
    public final void withdraw() {
        tellLane(Kind.ABANDON_PIN, file, block);
    }

    @Override
    public final String describe() {
        return "block " + block + " of file " + file;
    }

    /** Pins at once and returns true, or else prepares the caller's request. */
    boolean pinOrAsk(long file, long block, int flags) {
        if (buffer != NONE) {
            throw new IllegalStateException("the handle has " + describe() + " pinned already: close it first");
        }
        this.file = file;
        this.block = block;
        lane = node.shards().laneOf(file, block);
        if (tryHit() || tryPinAgain()) {
            counters.increment(Counter.BLOCK_0_WAY);
            return true;
        }
        caller.begin(this, lane, Kind.PIN, file, block).mode((byte) access).flags((byte) flags);
        return false;
    }

    /** Takes on a pin that has been made for this handle, unless the node's closing has just wiped its buffers. */
    boolean adopt(int pinned) {
        int frame = buffers().frame(pinned);
        if (frame == Buffers.NO_FRAME) {
            return false;
        }
        buffer = pinned;
        pins.add(this);
        frameOffset = (long) frame * BLOCK_BYTES;
        return true;
    }

    final int frame() {
        return (int) (frameOffset / BLOCK_BYTES);
    }

    final int accessTo(long file, long block) {
        return this.file == file && this.block == block ? access : Access.NONE;
    }

    /** Where some bytes of the pinned block are in the frame pool. */
    final long at(int offset, int length) {
        if (buffer == NONE) {
            throw new IllegalStateException("the handle has no block pinned");
        }
        Objects.checkFromIndexSize(offset, length, BLOCK_BYTES);
        return frameOffset + offset;
    }

    /** Closing a node closes its frames' segment, which is the only check that an access needs of that. */
    final RuntimeException explain(IllegalStateException refusal) {
        return node.lifecycle().isRunning() ? refusal : node.lifecycle().stopped();
    }

    private boolean tryHit() {
        Buffers buffers = buffers();
        int found = buffers.find(file, block);
        if (found == NONE || !buffers.tryPin(found, access)) {
            return false;
        }
        if (buffers.hasKey(found, file, block)) {
            return adopt(found);
        }
        long otherFile = buffers.high(found);
        long otherBlock = buffers.low(found);
        if (buffers.unpin(found, access)) {
            tellLane(Kind.UNPINNED, otherFile, otherBlock);
        }
        return false;
    }

    /** A session mustn't queue behind a revocation that waits for its own pin. */
    private boolean tryPinAgain() {
        ReaderHandle earlier = pins.strongestOn(file, block);
        if (earlier == null) {
            return false;
        }
        if (earlier.access < access) {
            throw new IllegalStateException("the session has " + describe() + " pinned to read: unpin it to write");
        }
        buffers().forcePin(earlier.buffer, access);
        return adopt(earlier.buffer);
    }

    private void tellLane(Kind kind, long file, long block) {
        caller.command(kind, file, block);
        caller.submit(lane);
    }

    private Buffers buffers() {
        return lanes[lane].buffers();
    }
}
