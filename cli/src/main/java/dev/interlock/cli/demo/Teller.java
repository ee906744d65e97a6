package dev.interlock.cli.demo;

import dev.interlock.api.Session;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;

/** A thread that makes random transfers and audits, and keeps its own record of them. */
final class Teller implements Runnable {
    private static final int TRANSFERS_PER_AUDIT = 50;
    private static final int LARGEST_AMOUNT = 100;
    private static final long LONGEST_NS = TimeUnit.HOURS.toNanos(1);

    final Ledger records = new Ledger();
    final Histogram transferNs = newHistogram();
    long audits;
    long failedAudits;

    private final Accounts accounts;
    private final SplittableRandom random;
    private volatile long transfers;
    private volatile boolean stopped;

    Teller(Session session, long seed) {
        accounts = new Accounts(session);
        random = new SplittableRandom(seed);
    }

    static Histogram newHistogram() {
        return new Histogram(LONGEST_NS, 2);
    }

    @Override
    public void run() {
        do {
            int branch = random.nextInt(Accounts.BRANCHES);
            if (random.nextInt(TRANSFERS_PER_AUDIT) == 0) {
                audits++;
                failedAudits += accounts.audit(branch) ? 0 : 1;
            } else {
                transferWithin(branch);
            }
        } while (!stopped);
    }

    /** Any thread may ask. The other results are for after the teller's thread has ended. */
    long transfers() {
        return transfers;
    }

    void stop() {
        stopped = true;
    }

    private void transferWithin(int branch) {
        int index = random.nextInt(Accounts.PER_BRANCH);
        int payer = Accounts.of(branch, index);
        int payee = Accounts.of(branch, (index + random.nextInt(1, Accounts.PER_BRANCH)) % Accounts.PER_BRANCH);
        long amount = 1L + random.nextInt(LARGEST_AMOUNT);
        long startNs = System.nanoTime();
        if (accounts.transfer(payer, payee, amount)) {
            transferNs.recordValue(Math.min(System.nanoTime() - startNs, LONGEST_NS));
            records.add(payer, -amount, 1);
            records.add(payee, amount, 1);
            transfers = transferNs.getTotalCount();
        }
    }
}
