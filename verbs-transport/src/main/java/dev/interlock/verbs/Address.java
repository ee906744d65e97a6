package dev.interlock.verbs;

import dev.interlock.engine.spi.FramePool;
import dev.interlock.engine.spi.TransportUnavailableException;
import dev.interlock.ffm.verbs.Verbs;
import java.net.InetAddress;
import java.nio.ByteBuffer;

/** What one end tells the other, so that it can reach our queue pair and our frames. */
record Address(
        boolean roce,
        InetAddress gid,
        short lid,
        int mtu,
        int queuePair,
        int firstPacket,
        long framesAddress,
        int frames,
        int framesKey) {
    private static final int BYTES = 1 + Gids.BYTES + Short.BYTES + 5 * Integer.BYTES + Long.BYTES;

    /** Numbers of queue pairs and of packets have 24 bits. */
    static final int NUMBERS = 1 << 24;

    Address {
        if (mtu < Verbs.IBV_MTU_256()
                || mtu > Verbs.IBV_MTU_4096()
                || Integer.compareUnsigned(queuePair | firstPacket, NUMBERS) >= 0
                || frames < 0) {
            throw new TransportUnavailableException("the peer described a queue pair that can't exist");
        }
    }

    static Address decode(byte[] encoded) {
        if (encoded.length != BYTES) {
            throw new TransportUnavailableException("the peer's verbs address has the wrong length");
        }
        ByteBuffer bytes = ByteBuffer.wrap(encoded);
        boolean roce = bytes.get() != 0;
        byte[] gid = new byte[Gids.BYTES];
        bytes.get(gid);
        return new Address(
                roce,
                Gids.toAddress(gid),
                bytes.getShort(),
                bytes.getInt(),
                bytes.getInt(),
                bytes.getInt(),
                bytes.getLong(),
                bytes.getInt(),
                bytes.getInt());
    }

    byte[] encode() {
        return ByteBuffer.allocate(BYTES)
                .put((byte) (roce ? 1 : 0))
                .put(Gids.toBytes(gid))
                .putShort(lid)
                .putInt(mtu)
                .putInt(queuePair)
                .putInt(firstPacket)
                .putLong(framesAddress)
                .putInt(frames)
                .putInt(framesKey)
                .array();
    }

    boolean hasFrame(int frame) {
        return frame >= 0 && frame < frames;
    }

    long frameAddress(int frame) {
        return framesAddress + (long) frame * FramePool.FRAME_BYTES;
    }
}
