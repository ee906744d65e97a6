package dev.interlock.testkit.simulation.soak;

import java.util.random.RandomGenerator;

/** What a session can do next, and the range from which each seed draws how often it does. */
enum Action {
    LOCK(1, 30),
    TIMED_LOCK(0, 12),
    TRY_LOCK(0, 16),
    UNLOCK(0, 12),
    SAVEPOINT(0, 3),
    ROLL_BACK_SAVEPOINT(0, 3),
    KEEP_SAVEPOINT(0, 2),
    COMMIT(0, 8),
    UNLOCK_ALL(2, 6),
    FENCING_TOKEN(0, 6),
    TRANSACTION_ID(0, 2),
    AWAIT_TRANSACTION(0, 3),
    CREATE(1, 4),
    READ(0, 20),
    WRITE(0, 14),
    UNPIN(12, 30),
    CANCEL(0, 3),
    REOPEN(0, 1);

    private final int leastWeight;
    private final int mostWeight;

    Action(int leastWeight, int mostWeight) {
        this.leastWeight = leastWeight;
        this.mostWeight = mostWeight;
    }

    /** Leaving some out altogether takes a run to corners that an even mix never reaches. */
    int drawWeight(RandomGenerator random) {
        return random.nextInt(4) == 0 ? leastWeight : random.nextInt(leastWeight, mostWeight + 1);
    }

    boolean isAboutBlocks() {
        return this == CREATE || this == READ || this == WRITE || this == UNPIN;
    }
}
