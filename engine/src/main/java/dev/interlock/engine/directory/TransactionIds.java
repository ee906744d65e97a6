package dev.interlock.engine.directory;

import static dev.interlock.engine.directory.Shards.NODE_BITS;

import java.util.concurrent.atomic.AtomicLong;

/**
 * Hands out ids that name the incarnation which masters them: {@code | epoch: 19 | node: 6 | sequence: 38 |}.
 */
public final class TransactionIds {
    private static final int SEQUENCE_BITS = 38;

    private final long prefix;
    private final AtomicLong sequence = new AtomicLong();

    public TransactionIds(int epoch, int self) {
        prefix = (((long) epoch << NODE_BITS) | self) << SEQUENCE_BITS;
    }

    public long next() {
        long next = sequence.incrementAndGet();
        if (next >>> SEQUENCE_BITS != 0) {
            throw new IllegalStateException("this node has used all 2^38 transaction ids of its epoch; restart it");
        }
        return prefix | next;
    }

    static int owner(long transactionId) {
        return ((int) (transactionId >>> SEQUENCE_BITS)) & ((1 << NODE_BITS) - 1);
    }
}
