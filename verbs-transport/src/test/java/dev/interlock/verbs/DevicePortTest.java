package dev.interlock.verbs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetAddress;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

class DevicePortTest {
    private static final DevicePort INFINIBAND = port("mlx5_0", false, 0, "fe80::1");
    private static final DevicePort LINK_LOCAL = port("mlx5_1", true, 1, "fe80::2");
    private static final DevicePort IPV4 = port("mlx5_1", true, 3, "192.0.2.1");
    private static final DevicePort IPV6 = port("mlx5_2", true, 5, "2001:db8::1");
    private static final List<DevicePort> ALL = List.of(INFINIBAND, LINK_LOCAL, IPV4, IPV6);

    @Test
    void theGidWithTheNodesAddressIsChosenAtAnyIndex() {
        assertThat(DevicePort.choose(ALL, InetAddress.ofLiteral("192.0.2.1"))).isEqualTo(IPV4);
        assertThat(DevicePort.choose(ALL, InetAddress.ofLiteral("2001:db8::1"))).isEqualTo(IPV6);
    }

    @Test
    void infiniBandServesAnyOtherAddress() {
        assertThat(DevicePort.choose(ALL, InetAddress.ofLiteral("192.0.2.9"))).isEqualTo(INFINIBAND);
    }

    @Test
    void aRefusalListsTheAddressesThatWouldDo() {
        assertThatThrownBy(() -> DevicePort.choose(List.of(IPV4), InetAddress.ofLiteral("192.0.2.9")))
                .hasMessageContainingAll("192.0.2.9", "192.0.2.1 (mlx5_1)");
        assertThatThrownBy(() -> DevicePort.choose(List.of(), InetAddress.ofLiteral("192.0.2.9")))
                .hasMessageContaining("active");
    }

    @Test
    void anIpv4AddressIsAMappedGid() {
        byte[] gid = HexFormat.of().parseHex("00000000000000000000ffffc0000201");

        assertThat(Gids.toBytes(IPV4.gid())).isEqualTo(gid);
        assertThat(Gids.toAddress(gid)).isEqualTo(IPV4.gid());
    }

    private static DevicePort port(String device, boolean roce, int gidIndex, String gid) {
        return new DevicePort(device, (byte) 1, roce, gidIndex, InetAddress.ofLiteral(gid), (short) 7, 3);
    }
}
