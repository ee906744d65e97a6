package dev.interlock.engine.session;

import dev.interlock.api.BlockWriter;
import dev.interlock.api.Session;
import dev.interlock.engine.blocks.Access;
import dev.interlock.engine.blocks.BlockFlags;
import dev.interlock.engine.core.Counters;
import dev.interlock.engine.core.NodeContext;
import dev.interlock.engine.lms.LaneGate;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** The engine's {@link BlockWriter}. A reader is of another class, so no cast lets it write. */
final class WriterHandle extends ReaderHandle implements BlockWriter {
    private boolean creating;

    WriterHandle(NodeContext node, LaneGate[] lanes, Caller caller, SessionPins pins, Counters counters) {
        super(node, lanes, caller, pins, counters, Access.EXCLUSIVE);
    }

    @Override
    public void create(long file, long block) {
        caller.checkReady();
        if (!pinOrAsk(file, block, BlockFlags.CREATE)) {
            caller.await(Session.NO_TIMEOUT);
        }
    }

    @Override
    public boolean createAsync(long file, long block, long token) {
        caller.checkReadyForAsync();
        return pinOrAsk(file, block, BlockFlags.CREATE) || caller.start(Session.NO_TIMEOUT, token);
    }

    @Override
    public void putByte(int offset, byte value) {
        try {
            frames.set(ValueLayout.JAVA_BYTE, at(offset, Byte.BYTES), value);
        } catch (IllegalStateException e) {
            throw explain(e);
        }
    }

    @Override
    public void putShort(int offset, short value) {
        try {
            frames.set(SHORT, at(offset, Short.BYTES), value);
        } catch (IllegalStateException e) {
            throw explain(e);
        }
    }

    @Override
    public void putInt(int offset, int value) {
        try {
            frames.set(INT, at(offset, Integer.BYTES), value);
        } catch (IllegalStateException e) {
            throw explain(e);
        }
    }

    @Override
    public void putLong(int offset, long value) {
        try {
            frames.set(LONG, at(offset, Long.BYTES), value);
        } catch (IllegalStateException e) {
            throw explain(e);
        }
    }

    @Override
    public void putBytes(int offset, byte[] source, int sourceOffset, int length) {
        try {
            MemorySegment.copy(source, sourceOffset, frames, ValueLayout.JAVA_BYTE, at(offset, length), length);
        } catch (IllegalStateException e) {
            throw explain(e);
        }
    }

    @Override
    public void putBytes(int offset, MemorySegment source, long sourceOffset, int length) {
        try {
            MemorySegment.copy(source, sourceOffset, frames, at(offset, length), length);
        } catch (IllegalStateException e) {
            throw explain(e);
        }
    }

    @Override
    boolean pinOrAsk(long file, long block, int flags) {
        creating = flags == BlockFlags.CREATE;
        return super.pinOrAsk(file, block, flags);
    }

    @Override
    boolean adopt(int pinned) {
        boolean adopted = super.adopt(pinned);
        // A session that closes takes its pin only to drop it, and never hears that the create succeeded.
        if (adopted && creating && !caller.isClosed()) {
            node.frames().clear(frame());
        }
        return adopted;
    }
}
