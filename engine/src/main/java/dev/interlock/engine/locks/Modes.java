package dev.interlock.engine.locks;

import dev.interlock.api.LockMode;

/** Sets of lock modes, as 8-bit masks. A single mode is its number, from 1 to 8. */
public final class Modes {
    /** The number of modes. */
    public static final int COUNT = 8;

    static final int ALL = 0xFF;

    /** The two largest sets in which no mode conflicts with any: those that several may be allowed to grant. */
    private static final int WEAK = of(LockMode.ACCESS_SHARE, LockMode.ROW_SHARE, LockMode.ROW_EXCLUSIVE);

    private static final int SHARED = of(LockMode.ACCESS_SHARE, LockMode.ROW_SHARE, LockMode.SHARE);

    private static final LockMode[] BY_NUMBER = LockMode.values();
    private static final int[] CONFLICTS = new int[ALL + 1];

    static {
        for (int modes = 1; modes <= ALL; modes++) {
            CONFLICTS[modes] = CONFLICTS[modes & (modes - 1)];
            for (LockMode other : BY_NUMBER) {
                CONFLICTS[modes] |= named(first(modes)).conflictsWith(other) ? bit(other.number()) : 0;
            }
        }
    }

    private Modes() {}

    public static int bit(int mode) {
        return 1 << (mode - 1);
    }

    public static boolean contains(int modes, int mode) {
        return (modes & bit(mode)) != 0;
    }

    /** The weakest mode of a set that isn't empty. */
    public static int first(int modes) {
        return Integer.numberOfTrailingZeros(modes) + 1;
    }

    /** Every mode that conflicts with one of {@code modes}. */
    public static int conflicts(int modes) {
        return CONFLICTS[modes & ALL];
    }

    /** Whether {@code mode} conflicts with one of {@code modes}. */
    public static boolean blocks(int modes, int mode) {
        return contains(conflicts(modes), mode);
    }

    public static LockMode named(int mode) {
        return BY_NUMBER[mode - 1];
    }

    /** A set that covers {@code modes} and that several may be allowed to grant at once, or 0 if there is none. */
    static int shareable(int modes) {
        return (modes & ~WEAK) == 0 ? WEAK : (modes & ~SHARED) == 0 ? SHARED : 0;
    }

    private static int of(LockMode... modes) {
        int set = 0;
        for (LockMode mode : modes) {
            set |= bit(mode.number());
        }
        return set;
    }
}
