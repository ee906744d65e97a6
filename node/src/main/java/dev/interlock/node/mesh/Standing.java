package dev.interlock.node.mesh;

/**
 * Settles which of two nodes that disagree is taken to be right: the one that more peers agree with, or else the one
 * that started first.
 */
record Standing(int linkedPeers, long ageNs) {

    /** Give the later reading as {@code other}, so that two nodes can't each find the other older. */
    boolean outranks(Standing other) {
        return linkedPeers != other.linkedPeers ? linkedPeers > other.linkedPeers : ageNs > other.ageNs;
    }
}
