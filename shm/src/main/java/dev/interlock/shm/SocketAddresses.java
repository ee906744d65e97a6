package dev.interlock.shm;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.interlock.ffm.libc.LibC;
import dev.interlock.ffm.libc.sockaddr_in;
import dev.interlock.ffm.libc.sockaddr_in6;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;

/** Converts between Java's socket addresses and C's, whose ports are big-endian. */
final class SocketAddresses {
    private SocketAddresses() {}

    static int family(InetSocketAddress address) throws UnknownHostException {
        if (address.isUnresolved()) {
            throw new UnknownHostException("can't resolve the host name " + address.getHostString());
        }
        return address.getAddress() instanceof Inet6Address ? LibC.AF_INET6() : LibC.AF_INET();
    }

    static MemorySegment encode(InetSocketAddress address, Arena arena) throws UnknownHostException {
        short family = (short) family(address);
        short port = Short.reverseBytes((short) address.getPort());
        MemorySegment host = MemorySegment.ofArray(address.getAddress().getAddress());
        if (address.getAddress() instanceof Inet6Address inet6) {
            MemorySegment encoded = sockaddr_in6.allocate(arena);
            sockaddr_in6.sin6_family(encoded, family);
            sockaddr_in6.sin6_port(encoded, port);
            sockaddr_in6.sin6_addr(encoded, host);
            sockaddr_in6.sin6_scope_id(encoded, inet6.getScopeId());
            return encoded;
        }
        MemorySegment encoded = sockaddr_in.allocate(arena);
        sockaddr_in.sin_family(encoded, family);
        sockaddr_in.sin_port(encoded, port);
        sockaddr_in.sin_addr(encoded, host);
        return encoded;
    }

    static InetSocketAddress decode(MemorySegment encoded) throws UnknownHostException {
        // Both families keep the family and the port in the same place.
        boolean inet6 = sockaddr_in.sin_family(encoded) == LibC.AF_INET6();
        int port = Short.toUnsignedInt(Short.reverseBytes(sockaddr_in.sin_port(encoded)));
        MemorySegment host = inet6 ? sockaddr_in6.sin6_addr(encoded) : sockaddr_in.sin_addr(encoded);
        return new InetSocketAddress(InetAddress.getByAddress(host.toArray(JAVA_BYTE)), port);
    }

    /** As a user would write it: 10.0.0.1:7400, or [::1]:7400. */
    static String describe(InetSocketAddress address) {
        String host = address.getHostString();
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + address.getPort();
    }
}
