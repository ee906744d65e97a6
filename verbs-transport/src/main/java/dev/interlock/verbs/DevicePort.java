package dev.interlock.verbs;

import dev.interlock.engine.spi.TransportUnavailableException;
import java.net.InetAddress;
import java.util.List;
import java.util.stream.Collectors;

/**
 * An active port of a device, under one of its GIDs.
 *
 * @param gid a GID has the form of an IPv6 address; on RoCE v2 it is the IP address of the port
 * @param mtu an {@code ibv_mtu}
 */
record DevicePort(String device, byte number, boolean roce, int gidIndex, InetAddress gid, short lid, int mtu) {
    /** The RoCE v2 port that has the node's address, or else the first InfiniBand port, which needs no address. */
    static DevicePort choose(List<DevicePort> ports, InetAddress address) {
        return ports.stream()
                .filter(port -> port.roce && port.gid.equals(address))
                .findFirst()
                .or(() -> ports.stream().filter(port -> !port.roce).findFirst())
                .orElseThrow(() -> new TransportUnavailableException(whyNone(ports, address)));
    }

    private static String whyNone(List<DevicePort> ports, InetAddress address) {
        if (ports.isEmpty()) {
            return "no RDMA device has an active RoCE v2 or InfiniBand port: see `rdma link`";
        }
        return "no RDMA device has a RoCE v2 GID for this node's address %s: give the node one of %s"
                .formatted(
                        address.getHostAddress(),
                        ports.stream()
                                .map(port -> port.gid.getHostAddress() + " (" + port.device + ")")
                                .collect(Collectors.joining(", ")));
    }
}
