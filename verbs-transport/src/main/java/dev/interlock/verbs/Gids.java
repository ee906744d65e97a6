package dev.interlock.verbs;

import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;

/** Converts between GIDs and IP addresses. An IPv4 address is the GID {@code ::ffff:a.b.c.d}. */
final class Gids {
    static final int BYTES = 16;

    private Gids() {}

    static InetAddress toAddress(byte[] gid) {
        try {
            return InetAddress.getByAddress(gid);
        } catch (UnknownHostException wrongLength) {
            throw new IllegalArgumentException(wrongLength);
        }
    }

    static byte[] toBytes(InetAddress address) {
        if (address instanceof Inet4Address) {
            return ByteBuffer.allocate(BYTES)
                    .putLong(0)
                    .putInt(0xffff)
                    .put(address.getAddress())
                    .array();
        }
        return address.getAddress();
    }
}
