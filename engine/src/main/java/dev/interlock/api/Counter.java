package dev.interlock.api;

/** What {@link Node#count} counts. */
public enum Counter {
    /** Locks granted by the session's own holds or cached grants, without entering a lane. */
    LOCK_HITS,
    /** Lock requests that were sent to another node. */
    LOCK_REMOTE_REQUESTS,
    /** Requests that joined a queue which this node keeps. */
    LOCK_WAITS,
    /** Delegations that this node recalled as a master. */
    LOCK_RECALLS,
    /** Rounds that this node's deadlock detector has finished. */
    DEADLOCK_CHECKS,
    /** This node's requests that failed as a deadlock's victim. */
    DEADLOCK_VICTIMS,
    /** Queues of this node that were reordered to undo a cycle. */
    QUEUE_REORDERS,
    /** Pins that needed no message of their own. */
    BLOCK_0_WAY,
    /** Pins that took a request and a reply: the master was the holder or the requester. */
    BLOCK_2_WAY,
    /** Pins that went from requester to master to holder, and back. */
    BLOCK_3_WAY,
    /** Blocks whose bytes this node sent to another. */
    BLOCKS_SHIPPED,
    /** Copies that this node dropped for a writer elsewhere, or to free a frame. */
    BLOCKS_DROPPED,
    /** Messages sent to other nodes. */
    MESSAGES_SENT,
    /** Messages from other nodes that have been dealt with. */
    MESSAGES_RECEIVED
}
