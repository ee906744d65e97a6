package dev.interlock.cli.demo;

import java.util.Arrays;

/** What has happened to each account since it was opened. */
final class Ledger {
    private final long[] gains = new long[Accounts.COUNT];
    private final long[] updates = new long[Accounts.COUNT];

    void add(int account, long gain, long updateCount) {
        gains[account] += gain;
        updates[account] += updateCount;
    }

    void addAll(Ledger other) {
        for (int account = 0; account < Accounts.COUNT; account++) {
            add(account, other.gains[account], other.updates[account]);
        }
    }

    long total() {
        return Accounts.COUNT * Accounts.OPENING_BALANCE + Arrays.stream(gains).sum();
    }

    /** Checks the blocks against the tellers' own records, which shows a lost update even if the total survived. */
    void requireSameAs(Ledger records) {
        for (int account = 0; account < Accounts.COUNT; account++) {
            if (gains[account] != records.gains[account] || updates[account] != records.updates[account]) {
                throw new IllegalStateException("account %d is wrong: it has %s, but the tellers recorded %s"
                        .formatted(account, describe(account), records.describe(account)));
            }
        }
    }

    private String describe(int account) {
        return "%,d after %,d updates".formatted(Accounts.OPENING_BALANCE + gains[account], updates[account]);
    }
}
