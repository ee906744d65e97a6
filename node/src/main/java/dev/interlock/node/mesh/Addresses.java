package dev.interlock.node.mesh;

import java.net.InetSocketAddress;

/** Spells nodes' addresses. */
final class Addresses {
    private Addresses() {}

    /** The same text on every host: numeric, and without an IPv6 scope, which names a local interface. */
    static String describe(InetSocketAddress address) {
        String host = address.getAddress().getHostAddress().replaceFirst("%.*", "");
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + address.getPort();
    }
}
