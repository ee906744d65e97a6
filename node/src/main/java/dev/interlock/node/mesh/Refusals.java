package dev.interlock.node.mesh;

import dev.interlock.node.StartException;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.SocketTimeoutException;
import java.util.HashSet;
import java.util.Set;

/** Decides what a failed connection costs: nothing, one warning, or this node's start. */
final class Refusals {
    /** How long a starting node tries before it gives way, so that nodes that start together can find a majority. */
    private static final long GRACE_NS = 1_000_000_000;

    private static final int MAX_WARNINGS = 256;

    private final int nodeId;
    private final Roster roster;
    private final Set<String> warned = new HashSet<>();

    Refusals(int nodeId, Roster roster) {
        this.nodeId = nodeId;
        this.roster = roster;
    }

    /** A connection that this node made to a declared address has failed. */
    void dialled(InetSocketAddress address, IOException failure) {
        if (failure instanceof Disagreement disagreement) {
            settle(disagreement, Addresses.describe(address), true);
        } else if (failure instanceof ProtocolException) {
            warnOnce("can't use " + Addresses.describe(address) + ": " + failure.getMessage());
        }
    }

    /** A connection that someone made to this node has failed. One that merely ended, as a port check does, is fine. */
    void answered(InetSocketAddress remote, IOException failure) {
        String host = remote.getAddress().getHostAddress();
        if (failure instanceof Disagreement disagreement) {
            // Anyone can connect and claim to be senior. A real peer is dialled too, and is believed then.
            settle(disagreement, host, disagreement.authenticated());
        } else if (failure instanceof ProtocolException || failure instanceof SocketTimeoutException) {
            warnOnce("dropped a connection from " + host + ": " + failure.getMessage());
        }
    }

    /** Logs a sentence about this node, unless it was logged before. */
    void warnOnce(String predicate) {
        warnOnce(predicate, predicate);
    }

    private void settle(Disagreement disagreement, String where, boolean believed) {
        Greeting theirs = disagreement.greeting();
        String problem = "node " + theirs.nodeId() + " at " + where + ": " + disagreement.getMessage();
        Standing ours = roster.standing();
        if (roster.isComplete() || !theirs.standing().outranks(ours)) {
            warnOnce(theirs.nodeId() + disagreement.getMessage(), "refused " + problem);
        } else if (believed && ours.ageNs() >= GRACE_NS) {
            roster.giveUp(new StartException("node " + nodeId + " can't join " + problem));
        }
    }

    private synchronized void warnOnce(String key, String predicate) {
        if (warned.size() < MAX_WARNINGS && warned.add(key)) {
            String last = warned.size() == MAX_WARNINGS ? " (no further refusals will be logged)" : "";
            Mesh.LOG.log(Level.WARNING, "node " + nodeId + " " + predicate + last);
        }
    }
}
