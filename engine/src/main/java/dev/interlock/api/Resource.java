package dev.interlock.api;

import dev.interlock.shm.Hash;

/**
 * The 16-byte name of something to lock, laid out like PostgreSQL's lock tag.
 *
 * <p>A resource is a mutable handle, so that changing keys allocate nothing: make one, and aim it with the {@code set}
 * methods. Calls copy its value and keep no reference. Threads may share a resource that none of them changes.
 *
 * <pre>
 * high: | field 1: 32 | field 2: 32                         |
 * low:  | field 3: 32 | field 4: 16 | type: 8 | method: 8   |
 * </pre>
 */
public final class Resource {
    /** The first of the types that are left to the host engine. */
    public static final int FIRST_HOST_TYPE = 128;
    /** The last of the types that are left to the host engine. */
    public static final int LAST_HOST_TYPE = 255;

    private static final int RELATION = 0;
    private static final int TRANSACTION = 5;
    private static final int OBJECT = 8;
    private static final int ADVISORY = 10;

    private static final int DEFAULT_METHOD = 1;
    private static final int USER_METHOD = 2;
    private static final int NODE_LOCAL = 0x80;

    private static final int BY_NUMBER = 1;
    private static final int BY_NAME = 3;

    private long high;
    private long low;

    /** A handle that names relation 0 of database 0 until it is aimed. */
    public Resource() {
        setRelation(0, 0);
    }

    /** A new handle: see {@link #setRelation}. */
    public static Resource relation(int database, int relation) {
        return new Resource().setRelation(database, relation);
    }

    /** A new handle: see {@link #setAdvisory(long)}. */
    public static Resource advisory(long key) {
        return new Resource().setAdvisory(key);
    }

    /** A new handle: see {@link #setAdvisory(CharSequence)}. */
    public static Resource advisory(CharSequence name) {
        return new Resource().setAdvisory(name);
    }

    /** Names a table or an index. */
    public Resource setRelation(int database, int relation) {
        return set(pair(database, relation), 0, 0, RELATION, DEFAULT_METHOD);
    }

    /** Names a transaction by its {@link Session#transactionId}. It holds this in Exclusive mode until it ends. */
    public Resource setTransaction(long transactionId) {
        return set(transactionId, 0, 0, TRANSACTION, DEFAULT_METHOD);
    }

    /** Names a catalog object, or with a {@code subId} from 1 to 65,535, a part of one. */
    public Resource setObject(int database, int classId, int objectId, int subId) {
        return set(pair(database, classId), objectId, subId, OBJECT, DEFAULT_METHOD);
    }

    /** Names an advisory lock by number. */
    public Resource setAdvisory(long key) {
        return set(key, 0, BY_NUMBER, ADVISORY, USER_METHOD);
    }

    /** Names an advisory lock by a 96-bit hash of its exact characters. No name conflicts with a number. */
    public Resource setAdvisory(CharSequence name) {
        long first = name.length();
        long second = 0;
        for (int i = 0; i < name.length(); i++) {
            first = Hash.of(first, name.charAt(i));
            second = Hash.of(second, first);
        }
        return set(first, (int) second, BY_NAME, ADVISORY, USER_METHOD);
    }

    /**
     * Names something of the host engine's own, such as a key or a tuple.
     *
     * @param type from {@link #FIRST_HOST_TYPE} to {@link #LAST_HOST_TYPE}
     * @param subId from 0 to 65,535; resources that differ only here have the same master
     */
    public Resource setHost(int type, int space, long key, int subId) {
        if (type < FIRST_HOST_TYPE || type > LAST_HOST_TYPE) {
            throw new IllegalArgumentException("a host resource's type is from 128 to 255, not " + type);
        }
        return set(key, space, subId, type, DEFAULT_METHOD);
    }

    /** Takes the value that {@link #high} and {@link #low} gave. */
    public Resource setBits(long high, long low) {
        this.high = high;
        this.low = low;
        return this;
    }

    /**
     * Turns what was last set into a different resource that exists on each node separately. Locking it sends no
     * message, and excludes only this node's sessions.
     */
    public Resource onThisNodeOnly() {
        return setBits(high, low | NODE_LOCAL);
    }

    /** The first 8 bytes. */
    public long high() {
        return high;
    }

    /** The last 8 bytes. */
    public long low() {
        return low;
    }

    /** Whether {@link #onThisNodeOnly} made this resource. */
    public boolean isNodeLocal() {
        return (low & NODE_LOCAL) != 0;
    }

    /** Whether this names a transaction, whose id is then {@link #high}. */
    public boolean isTransaction() {
        return type() == TRANSACTION;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Resource that && high == that.high && low == that.low;
    }

    @Override
    public int hashCode() {
        return (int) Hash.of(high, low);
    }

    @Override
    public String toString() {
        // Unsigned, like PostgreSQL's OIDs.
        long field1 = high >>> 32;
        long field2 = Integer.toUnsignedLong((int) high);
        long field3 = low >>> 32;
        int field4 = (char) (low >>> 16);
        String name = switch (type()) {
            case RELATION -> "relation " + field2 + " of database " + field1;
            case TRANSACTION -> "transaction " + high;
            case OBJECT -> "object " + field3 + "." + field4 + " of class " + field2 + " of database " + field1;
            case ADVISORY -> "advisory lock " + (field4 == BY_NAME ? "with name hash " + Long.toHexString(high) : high);
            default -> "key " + high + "." + field4 + " of space " + field3 + " of type " + type();
        };
        return isNodeLocal() ? "node-local " + name : name;
    }

    private int type() {
        return (int) (low >>> 8) & 0xFF;
    }

    private Resource set(long fields1And2, int field3, int field4, int type, int method) {
        if (field4 != (char) field4) {
            throw new IllegalArgumentException("a resource's subId is from 0 to 65535, not " + field4);
        }
        return setBits(fields1And2, pair(field3, (field4 << 16) | (type << 8) | method));
    }

    private static long pair(int upper, int lower) {
        return ((long) upper << 32) | Integer.toUnsignedLong(lower);
    }
}
