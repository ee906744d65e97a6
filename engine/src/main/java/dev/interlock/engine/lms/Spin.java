package dev.interlock.engine.lms;

import dev.interlock.engine.core.NodeContext;
import org.agrona.concurrent.EpochNanoClock;

/**
 * How long one waiter polls before it sleeps. Where threads outnumber cores, polling keeps the core from the very thread
 * that would answer. So a waiter whose polling often ends in vain stops, and only tries it again now and then.
 */
public final class Spin {
    private static final int MOST_CREDIT = 32;
    private static final int COST_OF_A_MISS = 8;
    private static final int WAITS_PER_TRIAL = 32;
    private static final int POLLS_PER_CLOCK_READ = 32;

    private final EpochNanoClock clock;
    private final long longestNs;
    private int credit = COST_OF_A_MISS;
    private int waits;
    private long lengthNs;
    private long endNs;
    private int polls;

    public Spin(NodeContext node) {
        clock = node.clock();
        longestNs = node.settings().spinNs();
    }

    /** Starts a wait of at most {@code timeoutNs}, and says whether it should poll at all. */
    public boolean begin(long timeoutNs) {
        polls = 0;
        lengthNs = Math.min(longestNs, timeoutNs);
        return lengthNs > 0 && (credit > 0 || ++waits % WAITS_PER_TRIAL == 0);
    }

    /** Counts a poll that found nothing, and says whether to make another. The quickest waits never read the clock. */
    public boolean goesOn() {
        if (++polls % POLLS_PER_CLOCK_READ != 0) {
            return true;
        }
        long nowNs = clock.nanoTime();
        endNs = polls == POLLS_PER_CLOCK_READ ? nowNs + lengthNs : endNs;
        if (nowNs < endNs) {
            return true;
        }
        credit = Math.max(credit - COST_OF_A_MISS, 0);
        return false;
    }

    /** A poll has found what was awaited. */
    public void paidOff() {
        credit = Math.min(credit + 1, MOST_CREDIT);
    }
}
