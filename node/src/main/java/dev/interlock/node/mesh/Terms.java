package dev.interlock.node.mesh;

import dev.interlock.node.Config;
import dev.interlock.node.TransportChoice;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What a node tells a peer that has proved the secret.
 *
 * @param nodes the declared nodes, each as {@code id=address:port}
 * @param running whether the node's cluster has formed already
 */
record Terms(List<String> nodes, int lanes, TransportChoice transport, int lastEpoch, boolean running) {

    static Terms of(Config config, int lastEpoch, boolean running) {
        List<String> nodes = config.nodes().entrySet().stream()
                .map(node -> node.getKey() + "=" + Addresses.describe(node.getValue()))
                .toList();
        return new Terms(nodes, config.lanes(), config.transport(), lastEpoch, running);
    }

    static Terms decode(byte[] bytes) throws ProtocolException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
        try {
            List<String> nodes = List.of(in.readUTF().split(" "));
            int lanes = in.readUnsignedByte();
            TransportChoice transport = TransportChoice.valueOf(in.readUTF());
            int lastEpoch = in.readInt();
            if (lastEpoch < 0 || lastEpoch > EpochFile.MAX_EPOCH) {
                throw new IOException("the epoch " + lastEpoch + " is out of range");
            }
            return new Terms(nodes, lanes, transport, lastEpoch, in.readBoolean());
        } catch (IOException | IllegalArgumentException e) {
            throw new ProtocolException("it sent malformed terms: " + e);
        }
    }

    byte[] encode() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeUTF(String.join(" ", nodes));
        out.writeByte(lanes);
        out.writeUTF(transport.name());
        out.writeInt(lastEpoch);
        out.writeBoolean(running);
        return bytes.toByteArray();
    }

    /** Why this node can't form a cluster with one that has the other terms. Both ends find a reason, or neither. */
    Optional<String> conflictWith(Terms theirs) {
        List<String> reasons = new ArrayList<>();
        if (!nodes.equals(theirs.nodes)) {
            reasons.add("it has a different node list (only there: " + without(theirs.nodes, nodes) + ", only here: "
                    + without(nodes, theirs.nodes) + "); declare the same nodes everywhere");
        }
        if (lanes != theirs.lanes) {
            reasons.add("it has lanes=" + theirs.lanes + " and this node has lanes=" + lanes + "; set them alike");
        }
        if (transportWith(theirs) != theirs.transportWith(this)) {
            reasons.add("it has transport=" + theirs.transport + " and this node has transport=" + transport
                    + "; set them alike, or one to auto");
        }
        if (running || theirs.running) {
            reasons.add((running ? "this node" : "it") + " is running already, and a node can't join or rejoin a"
                    + " running cluster; stop every node, then start them all");
        }
        return reasons.isEmpty() ? Optional.empty() : Optional.of(String.join(". Also, ", reasons));
    }

    /** The pair's setting: a named transport wins over {@code auto}. */
    TransportChoice transportWith(Terms theirs) {
        return transport == TransportChoice.AUTO ? theirs.transport : transport;
    }

    private static List<String> without(List<String> all, List<String> others) {
        return all.stream().filter(node -> !others.contains(node)).toList();
    }
}
