package dev.interlock.node;

import dev.interlock.api.Node;

/** Starts nodes. */
public final class Interlock {
    private Interlock() {}

    /**
     * Starts a node, and waits until it is connected to every other declared node.
     *
     * @throws StartException if it can't, with the cause and the fix
     */
    public static Node start(Config config) {
        JvmFlags.require();
        throw new StartException("this build has no engine to run node " + config.nodeId());
    }
}
