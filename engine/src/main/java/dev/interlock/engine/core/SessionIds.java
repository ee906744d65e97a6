package dev.interlock.engine.core;

import java.util.List;

/** A session's cluster-wide name: {@code | node: 6 | serial number: 36 | slot: 20 |}. Slots are reused; names aren't. */
public final class SessionIds {
    private static final int SLOT_BITS = 20;
    private static final int SERIAL_BITS = 36;
    private static final long SERIAL_MASK = (1L << SERIAL_BITS) - 1;

    private SessionIds() {}

    public static long of(int node, long serial, int slot) {
        return ((((long) node << SERIAL_BITS) | (serial & SERIAL_MASK)) << SLOT_BITS) | slot;
    }

    public static int node(long session) {
        return (int) (session >>> (SERIAL_BITS + SLOT_BITS));
    }

    public static int slot(long session) {
        return ((int) session) & ((1 << SLOT_BITS) - 1);
    }

    /** The name that people see. */
    public static String describe(long session, List<Integer> nodeIds) {
        return "session " + ((session >>> SLOT_BITS) & SERIAL_MASK) + " of node " + nodeIds.get(node(session));
    }
}
