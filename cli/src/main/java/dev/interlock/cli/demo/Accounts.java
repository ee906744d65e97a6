package dev.interlock.cli.demo;

import dev.interlock.api.BlockReader;
import dev.interlock.api.BlockWriter;
import dev.interlock.api.LockMode;
import dev.interlock.api.Resource;
import dev.interlock.api.Session;

/**
 * One session's view of the accounts. Each is a balance and a count of its updates. Money stays within a branch, and
 * branches share blocks, so tellers who hold different locks still compete for blocks.
 */
final class Accounts {
    static final int BRANCHES = 16;
    static final int PER_BRANCH = 16;
    static final int COUNT = BRANCHES * PER_BRANCH;
    static final int PER_BLOCK = 8;
    static final long OPENING_BALANCE = 1_000;

    private static final long FILE = 1;
    private static final int BALANCE = 0;
    private static final int UPDATES = 8;

    private final Session session;
    private final BlockReader reader;
    private final BlockWriter writer;
    private final Resource resource = new Resource();

    Accounts(Session session) {
        this.session = session;
        reader = session.newReader();
        writer = session.newWriter();
    }

    /** The number of one of a branch's accounts. */
    static int of(int branch, int index) {
        return index * BRANCHES + branch;
    }

    void create() {
        for (int first = 0; first < COUNT; first += PER_BLOCK) {
            try (writer) {
                writer.create(FILE, first / PER_BLOCK);
                for (int account = first; account < first + PER_BLOCK; account++) {
                    writer.putLong(offset(account) + BALANCE, OPENING_BALANCE);
                }
            }
        }
    }

    /** Moves money, unless the payer is short of it. */
    boolean transfer(int payer, int payee, long amount) {
        // Everyone locks in ascending order, so there are no deadlocks.
        lock(Math.min(payer, payee), LockMode.EXCLUSIVE);
        lock(Math.max(payer, payee), LockMode.EXCLUSIVE);
        boolean covered = read(payer, BALANCE) >= amount;
        if (covered) {
            add(payer, -amount);
            add(payee, amount);
        }
        session.commit();
        return covered;
    }

    /** Whether a branch has all its money, and no overdraft. */
    boolean audit(int branch) {
        long total = 0;
        boolean overdrawn = false;
        for (int index = 0; index < PER_BRANCH; index++) {
            lock(of(branch, index), LockMode.SHARE);
            long balance = read(of(branch, index), BALANCE);
            total += balance;
            overdrawn |= balance < 0;
        }
        session.commit();
        return total == PER_BRANCH * OPENING_BALANCE && !overdrawn;
    }

    /** Reads every account, once no teller is at work. */
    Ledger readAll() {
        Ledger ledger = new Ledger();
        for (int account = 0; account < COUNT; account++) {
            ledger.add(account, read(account, BALANCE) - OPENING_BALANCE, read(account, UPDATES));
        }
        return ledger;
    }

    void add(int account, long amount) {
        int offset = offset(account);
        try (writer) {
            writer.pin(FILE, account / PER_BLOCK);
            writer.putLong(offset + BALANCE, writer.getLong(offset + BALANCE) + amount);
            writer.putLong(offset + UPDATES, writer.getLong(offset + UPDATES) + 1);
        }
    }

    private long read(int account, int field) {
        try (reader) {
            reader.pin(FILE, account / PER_BLOCK);
            return reader.getLong(offset(account) + field);
        }
    }

    private void lock(int account, LockMode mode) {
        session.lock(resource.setAdvisory(account), mode);
    }

    private static int offset(int account) {
        return account % PER_BLOCK * (BlockReader.BLOCK_BYTES / PER_BLOCK);
    }
}
