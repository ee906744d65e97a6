package dev.interlock.bench.cluster;

import dev.interlock.node.Config;
import dev.interlock.node.TransportChoice;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * One process's place in a {@link LocalCluster}.
 *
 * @param nodeId from 1 to the number of nodes
 * @param ports two for each node
 */
public record Placement(int nodeId, String host, List<Integer> ports, String directory, TransportChoice transport) {
    /** Many JVMs on few cores, or an emulated one, start slowly. A process that fails is noticed at once anyway. */
    private static final Duration JOIN_TIMEOUT = Duration.ofMinutes(5);

    /** The size of the cluster. */
    public int nodes() {
        return ports.size() / 2;
    }

    /** The settings that join this process to the others. */
    public Config.Builder config() {
        return config("cluster", ports.subList(0, nodes()));
    }

    /** The settings of a second, separate cluster between the same processes. */
    public Config.Builder secondConfig() {
        return config("second", ports.subList(nodes(), ports.size()));
    }

    private Config.Builder config(String folder, List<Integer> nodePorts) {
        Config.Builder builder = Config.builder()
                .nodeId(nodeId)
                .directory(Path.of(directory, folder))
                .transport(transport)
                .joinTimeout(JOIN_TIMEOUT);
        for (int i = 0; i < nodePorts.size(); i++) {
            builder.node(i + 1, host, nodePorts.get(i));
        }
        return builder;
    }
}
