package dev.interlock.node.mesh;

import dev.interlock.engine.Engine;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.function.Predicate;

/**
 * What a node takes from where it runs, and not from its settings.
 *
 * @param protocolVersion that of the installed release
 * @param owns whether an address is one of this host's
 */
record Host(int protocolVersion, Predicate<InetAddress> owns) {
    static final Host THIS = new Host(Engine.PROTOCOL_VERSION, Host::isLocal);

    private static boolean isLocal(InetAddress address) {
        try {
            return address.isLoopbackAddress() || NetworkInterface.getByInetAddress(address) != null;
        } catch (SocketException e) {
            throw new UncheckedIOException("can't list this host's addresses: " + e.getMessage(), e);
        }
    }
}
