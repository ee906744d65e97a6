package dev.interlock.engine.locks;

import dev.interlock.engine.codec.MessageDecoder;
import dev.interlock.engine.core.SessionIds;
import dev.interlock.shm.KeyedSlab;
import dev.interlock.shm.Links;

/**
 * One record for each session that holds, awaits or has a lease on a resource, keyed by entry and session.
 *
 * <pre>
 *  20 held modes | 21 wanted mode | 22 flags | 23 queued
 *  24 links of the entry's owners | 32 links of its waiters, of its pending requests, or of the lane's leases
 *  40 request number | 44 lease | 48 transaction's start | 56 nodes that owe a pong
 *  64 links of the unchecked waits | 72 check deadline | 80 links of the undelivered BASTs | 88 their modes
 *  96 nodes that have sent a pong
 * </pre>
 */
final class Owners extends KeyedSlab {
    /** The wanted mode of an owner that has no request. */
    static final int NO_MODE = 0;

    private static final int HELD = FIELDS;
    private static final int WANTED = 21;
    private static final int FLAGS = 22;
    private static final int QUEUED = 23;
    private static final int REQUEST = 40;
    private static final int LEASE = 44;
    private static final int STARTED = 48;
    private static final int PINGED_NODES = 56;
    private static final int DEADLINE = 72;
    private static final int BAST_MODES = 88;
    private static final int ANSWERED_NODES = 96;

    final Links siblings = new Links(this, 24);
    final Links line = new Links(this, 32);
    final Links unchecked = new Links(this, 64);
    final Links undelivered = new Links(this, 80);

    Owners(int owners) {
        super(104, owners);
    }

    int entry(int owner) {
        return (int) high(owner);
    }

    long session(int owner) {
        return low(owner);
    }

    int node(int owner) {
        return SessionIds.node(session(owner));
    }

    /** The modes held. While the owner has a lease this is 0, and the lease's word has them. */
    int held(int owner) {
        return getByte(owner, HELD);
    }

    void held(int owner, int modes) {
        putByte(owner, HELD, modes);
    }

    int wanted(int owner) {
        return getByte(owner, WANTED);
    }

    int request(int owner) {
        return getInt(owner, REQUEST);
    }

    long startedAt(int owner) {
        return getLong(owner, STARTED);
    }

    boolean isAsking(int owner, int request) {
        return owner != NONE && wanted(owner) != NO_MODE && request(owner) == request;
    }

    void ask(int owner, MessageDecoder request) {
        putByte(owner, WANTED, request.mode());
        putByte(owner, FLAGS, request.flags());
        putInt(owner, REQUEST, request.request());
        putLong(owner, STARTED, request.stamp());
        putLong(owner, ANSWERED_NODES, 0);
    }

    void stopAsking(int owner) {
        putByte(owner, WANTED, NO_MODE);
        pingedNodes(owner, 0);
    }

    int flags(int owner) {
        return getByte(owner, FLAGS);
    }

    boolean has(int owner, int flag) {
        return (flags(owner) & flag) != 0;
    }

    boolean isQueued(int owner) {
        return getByte(owner, QUEUED) != 0;
    }

    void queued(int owner, boolean queued) {
        putByte(owner, QUEUED, queued ? 1 : 0);
    }

    int lease(int owner) {
        return getInt(owner, LEASE);
    }

    void lease(int owner, int lease) {
        putInt(owner, LEASE, lease);
    }

    long pingedNodes(int owner) {
        return getLong(owner, PINGED_NODES);
    }

    void pingedNodes(int owner, long nodes) {
        putLong(owner, PINGED_NODES, nodes);
    }

    long answeredNodes(int owner) {
        return getLong(owner, ANSWERED_NODES);
    }

    void notePong(int owner, int node) {
        pingedNodes(owner, pingedNodes(owner) & ~(1L << node));
        putLong(owner, ANSWERED_NODES, answeredNodes(owner) | (1L << node));
    }

    long deadlineNs(int owner) {
        return getLong(owner, DEADLINE);
    }

    void deadlineNs(int owner, long deadlineNs) {
        putLong(owner, DEADLINE, deadlineNs);
    }

    int bastModes(int owner) {
        return getByte(owner, BAST_MODES);
    }

    void bastModes(int owner, int modes) {
        putByte(owner, BAST_MODES, modes);
    }
}
