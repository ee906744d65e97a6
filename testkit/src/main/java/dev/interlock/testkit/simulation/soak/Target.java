package dev.interlock.testkit.simulation.soak;

import dev.interlock.api.Resource;

/**
 * Something to lock or to pin.
 *
 * @param node the node that a node-local resource is on, and otherwise {@link #EVERYWHERE}
 */
record Target(boolean isBlock, long high, long low, int node) {
    static final int EVERYWHERE = -1;

    static Target block(long file, long block) {
        return new Target(true, file, block, EVERYWHERE);
    }

    static Target lock(Resource resource, int node) {
        return new Target(false, resource.high(), resource.low(), resource.isNodeLocal() ? node : EVERYWHERE);
    }

    Resource resource() {
        return new Resource().setBits(high, low);
    }

    @Override
    public String toString() {
        return isBlock ? "block " + low + " of file " + high : resource().toString();
    }
}
