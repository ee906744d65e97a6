package dev.interlock.testkit.simulation.soak;

import dev.interlock.api.BlockReader;
import dev.interlock.api.LockMode;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** Every pin shows all of the last write, and a version that has risen with it. */
final class FreshReads implements Checker {
    private static final class Block {
        final byte[] contents = new byte[BlockReader.BLOCK_BYTES];
        long lowestVersion;
        long lastVersion;
    }

    private final Map<Target, Block> blocks = new HashMap<>();

    @Override
    public void onGranted(Call call) {
        if (call.form == Call.Form.CREATE) {
            Arrays.fill(blockOf(call).contents, (byte) 0);
        }
    }

    @Override
    public void onRead(Call pin, byte[] contents, long version) {
        Block block = blockOf(pin);
        int offset = Arrays.mismatch(contents, block.contents);
        if (offset >= 0) {
            throw violation(pin + ", which differs from the last write at offset " + offset);
        }
        if (version < block.lowestVersion) {
            throw violation(pin + " at version " + version + ", which should be " + block.lowestVersion + " or more");
        }
        block.lastVersion = version;
        block.lowestVersion = version;
    }

    @Override
    public void onWritten(Call pin, byte[] contents) {
        System.arraycopy(contents, 0, blockOf(pin).contents, 0, contents.length);
    }

    @Override
    public void onGone(Call call) {
        if (call.isHeld && call.target.isBlock() && call.mode == LockMode.EXCLUSIVE) {
            blockOf(call).lowestVersion = blockOf(call).lastVersion + 1;
        }
    }

    private Block blockOf(Call pin) {
        return blocks.computeIfAbsent(pin.target, _ -> new Block());
    }
}
