package dev.interlock.api;

/** PostgreSQL's eight lock modes, weakest first. A session never conflicts with itself. */
public enum LockMode {
    ACCESS_SHARE("AccessShare", 8),
    ROW_SHARE("RowShare", 7, 8),
    ROW_EXCLUSIVE("RowExclusive", 5, 6, 7, 8),
    SHARE_UPDATE_EXCLUSIVE("ShareUpdateExclusive", 4, 5, 6, 7, 8),
    SHARE("Share", 3, 4, 6, 7, 8),
    SHARE_ROW_EXCLUSIVE("ShareRowExclusive", 3, 4, 5, 6, 7, 8),
    EXCLUSIVE("Exclusive", 2, 3, 4, 5, 6, 7, 8),
    ACCESS_EXCLUSIVE("AccessExclusive", 1, 2, 3, 4, 5, 6, 7, 8);

    private final String postgresName;
    private final int conflicts;

    LockMode(String postgresName, int... conflictingNumbers) {
        int mask = 0;
        for (int number : conflictingNumbers) {
            mask |= 1 << number;
        }
        this.postgresName = postgresName;
        this.conflicts = mask;
    }

    /** PostgreSQL's number for the mode, from 1 to 8. */
    @SuppressWarnings("EnumOrdinal") // The order is PostgreSQL's.
    public int number() {
        return ordinal() + 1;
    }

    /** Whether two sessions can't hold this mode and {@code other} at once. */
    public boolean conflictsWith(LockMode other) {
        return (conflicts & (1 << other.number())) != 0;
    }

    /** The mode as PostgreSQL spells it, such as {@code RowExclusive}. */
    @Override
    public String toString() {
        return postgresName;
    }
}
