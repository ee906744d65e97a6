package dev.interlock.cli.script;

import java.util.Locale;

/** What a session can do in one step. */
enum Verb {
    LOCK,
    TRY,
    HOLD,
    DROP,
    SAVEPOINT,
    ROLLBACK,
    KEEP,
    COMMIT,
    CANCEL;

    /** Whether a resource and a mode follow it. */
    boolean namesLock() {
        return this == LOCK || this == TRY || this == HOLD || this == DROP;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
