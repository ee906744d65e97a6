package dev.interlock.bench;

import dev.interlock.api.BlockReader;
import dev.interlock.api.BlockWriter;
import dev.interlock.api.Counter;
import dev.interlock.bench.Wire.Verb;
import org.agrona.BitUtil;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * Takes in X a block that the other node has just written, and reads each of its cache lines. Each node masters half
 * of the blocks. Before each batch the other node takes them all back and writes them, untimed.
 */
final class Block2Way extends Case {
    static final int BLOCKS = 128;

    private static final long FILE = 1;
    private static final int LINE = BitUtil.CACHE_LINE_LENGTH;
    private static final int BYTES = BlockReader.BLOCK_BYTES;
    private static final int WRITE_BLOCKS = 0;
    private static final int WRITE_FRAMES = 1;

    private final BlockWriter writer = rig.node.openSession().newWriter();
    private final UnsafeBuffer frames = new UnsafeBuffer(rig.bareFrames.address(0), BLOCKS * BYTES);
    private final long[] blocks = new long[BLOCKS];
    private long lastWritten;

    Block2Way(Rig rig) {
        super(rig);
        long block = 0;
        for (int i = 0; i < BLOCKS; i++) {
            do {
                block++;
            } while (rig.node.masterOf(FILE, block) != Rig.DRIVER + i % 2);
            blocks[i] = block;
        }
    }

    @Override
    void prepare() {
        for (long block : blocks) {
            writer.create(FILE, block);
            writer.close();
        }
    }

    @Override
    void run(Samples samples) {
        long written = rig.callWhileServing(WRITE_BLOCKS);
        for (long block : blocks) {
            long startNs = System.nanoTime();
            writer.pin(FILE, block);
            long sum = 0;
            for (int offset = 0; offset < BYTES; offset += LINE) {
                sum += writer.getLong(offset);
            }
            writer.close();
            samples.record(System.nanoTime() - startNs, 1);
            check(sum, written);
        }
    }

    @Override
    String baseline() {
        return "bare request, 8 KB reply and its reading";
    }

    @Override
    void runBaseline(Samples samples) {
        long written = rig.wire.call(Verb.SERVE, WRITE_FRAMES);
        for (int frame = 0; frame < BLOCKS; frame++) {
            long startNs = System.nanoTime();
            rig.wire.call(Verb.BLOCK, frame);
            long sum = 0;
            for (int offset = 0; offset < BYTES; offset += LINE) {
                sum += frames.getLong(frame * BYTES + offset);
            }
            samples.record(System.nanoTime() - startNs, 1);
            check(sum, written);
        }
    }

    @Override
    void verify(Counts counts, long operations) {
        counts.require(Rig.DRIVER, Counter.BLOCK_2_WAY, operations);
        counts.require(Rig.RESPONDER, Counter.BLOCKS_SHIPPED, operations);
    }

    @Override
    long serve(long step) {
        lastWritten++;
        if (step == WRITE_BLOCKS) {
            writeBlocks();
        } else {
            for (int offset = 0; offset < frames.capacity(); offset += LINE) {
                frames.putLong(offset, lastWritten);
            }
        }
        return lastWritten;
    }

    @Override
    void idle() {
        rig.letNodeServe();
    }

    private void writeBlocks() {
        for (long block : blocks) {
            writer.pin(FILE, block);
            for (int offset = 0; offset < BYTES; offset += LINE) {
                writer.putLong(offset, lastWritten);
            }
            writer.close();
        }
    }

    private static void check(long sum, long written) {
        if (sum != written * (BYTES / LINE)) {
            throw new IllegalStateException("a block came without the last write to it");
        }
    }
}
