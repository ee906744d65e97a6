package dev.interlock.verbs;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.interlock.engine.spi.TransportUnavailableException;
import dev.interlock.ffm.verbs.Verbs;
import dev.interlock.ffm.verbs.ibv_device_attr;
import dev.interlock.ffm.verbs.ibv_gid_entry;
import dev.interlock.ffm.verbs.ibv_port_attr;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The machine's RDMA devices, and their ports. */
final class DeviceList implements AutoCloseable {
    /** A queue pair names its GID in one byte. */
    private static final int MAX_GIDS = 256;

    private final Arena arena = Arena.ofAuto();
    private final Map<String, MemorySegment> devices = new LinkedHashMap<>();
    private final MemorySegment list;

    DeviceList() {
        Setup.loadLibrary();
        MemorySegment count = arena.allocate(JAVA_INT);
        list = Verbs.ibv_get_device_list(count);
        for (int i = 0; i < count.get(JAVA_INT, 0); i++) {
            MemorySegment device = list.getAtIndex(Verbs.C_POINTER, i);
            devices.put(Verbs.ibv_get_device_name(device).getString(0), device);
        }
    }

    /** Every port that a node could use, once for each GID. */
    List<DevicePort> ports() {
        List<DevicePort> ports = new ArrayList<>();
        String whyNone = "this machine has no RDMA device that libibverbs has a driver for: see `ibv_devices`";
        boolean opened = false;
        for (String name : devices.keySet()) {
            try {
                addPorts(name, ports);
                opened = true;
            } catch (TransportUnavailableException unusable) {
                whyNone = Objects.requireNonNull(unusable.getMessage());
            }
        }
        if (!opened) {
            throw new TransportUnavailableException(whyNone);
        }
        return ports;
    }

    /** Returns an {@code ibv_context}, which outlives this list. */
    MemorySegment open(String name) {
        return Setup.create(
                "a context on " + name,
                Verbs.ibv_open_device$address(),
                Verbs.ibv_open_device$descriptor(),
                Objects.requireNonNull(devices.get(name)));
    }

    @Override
    public void close() {
        if (list.address() != 0) {
            Verbs.ibv_free_device_list(list);
        }
    }

    private void addPorts(String name, List<DevicePort> ports) {
        MemorySegment context = open(name);
        try {
            MemorySegment device = ibv_device_attr.allocate(arena);
            Setup.check("query " + name, Verbs.ibv_query_device(context, device));
            for (int number = 1; number <= Byte.toUnsignedInt(ibv_device_attr.phys_port_cnt(device)); number++) {
                // The exported function fills an older, shorter struct, and leaves the rest as these zeros.
                MemorySegment port = ibv_port_attr.allocate(arena);
                Setup.check("query a port of " + name, Verbs.ibv_query_port(context, (byte) number, port));
                if (ibv_port_attr.state(port) == Verbs.IBV_PORT_ACTIVE()) {
                    addGids(name, context, number, port, ports);
                }
            }
        } finally {
            Verbs.ibv_close_device(context);
        }
    }

    private void addGids(String name, MemorySegment context, int number, MemorySegment port, List<DevicePort> ports) {
        boolean roce = ibv_port_attr.link_layer(port) == Verbs.IBV_LINK_LAYER_ETHERNET();
        int gids = roce ? Math.min(ibv_port_attr.gid_tbl_len(port), MAX_GIDS) : 1;
        MemorySegment entry = ibv_gid_entry.allocate(arena);
        for (int index = 0; index < gids; index++) {
            boolean inUse = Verbs._ibv_query_gid_ex(context, number, index, entry, 0, entry.byteSize()) == 0;
            if (inUse && (!roce || ibv_gid_entry.gid_type(entry) == Verbs.IBV_GID_TYPE_ROCE_V2())) {
                InetAddress gid = Gids.toAddress(ibv_gid_entry.gid(entry).toArray(JAVA_BYTE));
                ports.add(new DevicePort(
                        name,
                        (byte) number,
                        roce,
                        index,
                        gid,
                        ibv_port_attr.lid(port),
                        ibv_port_attr.active_mtu(port)));
            }
        }
    }
}
