package dev.interlock.api;

/** How long a hold lasts, unless it is unlocked sooner. */
public enum LockScope {
    /** Until the transaction commits, or the savepoint in which it was taken is rolled back. */
    TRANSACTION,
    /** Until the session closes. */
    SESSION
}
