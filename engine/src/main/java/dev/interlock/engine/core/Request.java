package dev.interlock.engine.core;

import dev.interlock.api.InterlockException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A session's one outstanding request, and the word on which a lane's answer races with a time-out or a cancel.
 *
 * <p>Whoever {@link #claim claims} the request decides it, so the loser knows that it lost. The word is {@code
 * | request number: 32 | state: 32 |}, and goes from WAITING, perhaps through WATCHED, to CLAIMED and then DECIDED.
 */
public final class Request {
    /** How a request ended. */
    public enum Outcome {
        GRANTED,
        REFUSED,
        TIMED_OUT,
        CANCELLED,
        FAILED
    }

    /** How a lane reaches the session. Neither method blocks. */
    public interface Listener {
        /** The request that was {@link #watch watched} by no thread has its outcome. */
        void onDecided();

        /** Passes on a BAST, or returns false if there is no room for it now. */
        boolean offerBast(long high, long low, int wantedModes);
    }

    private static final int DECIDED = 0;
    private static final int WAITING = 1;
    private static final int WATCHED = 2;
    private static final int CLAIMED = 3;
    private static final Outcome[] OUTCOMES = Outcome.values();
    private static final VarHandle WORD;

    static {
        try {
            WORD = MethodHandles.lookup().findVarHandle(Request.class, "word", long.class);
        } catch (ReflectiveOperationException e) {
            throw new ExceptionInInitializerError(e);
        }
    }

    private final long session;
    private final Listener listener;
    private volatile long word;
    private @Nullable Thread watcher;

    // Written between the claim and the decision, whose release pairs with the read in isDecided.
    private boolean watched;
    private int outcome;
    private int record;
    private long lease;
    private @Nullable Supplier<InterlockException> failure;

    public Request(long session, Listener listener) {
        this.session = session;
        this.listener = listener;
    }

    public long session() {
        return session;
    }

    public Listener listener() {
        return listener;
    }

    /** Starts the session's next request, and returns its number. */
    public int begin() {
        int number = number() + 1;
        word = word(number, WAITING);
        return number;
    }

    public int number() {
        return (int) (word >>> Integer.SIZE);
    }

    public boolean isDecided() {
        return (int) word == DECIDED;
    }

    public boolean isWaiting(int number) {
        return isWaiting(word, number);
    }

    /**
     * Asks that the decision unpark a thread, or with none, call {@link Listener#onDecided}. It returns false, and
     * neither will happen, if the request is decided already.
     */
    public boolean watch(@Nullable Thread thread) {
        watcher = thread;
        int number = number();
        if (WORD.compareAndSet(this, word(number, WAITING), word(number, WATCHED))) {
            return true;
        }
        while (!isDecided()) {
            Thread.yield();
        }
        return false;
    }

    /** Wins the right to decide a request, which must then be used at once. */
    public boolean claim(int number) {
        for (long seen = word; isWaiting(seen, number); seen = word) {
            if (WORD.compareAndSet(this, seen, word(number, CLAIMED))) {
                watched = (int) seen == WATCHED;
                return true;
            }
        }
        return false;
    }

    /** Decides a claimed request: it has the block in {@code record}, or the lock, perhaps with a lease there. */
    public void grant(int record, long lease) {
        this.record = record;
        this.lease = lease;
        decide(Outcome.GRANTED);
    }

    /** Ends a request with nothing granted, unless someone else has claimed it. */
    public boolean end(int number, Outcome outcome) {
        boolean won = claim(number);
        if (won) {
            decide(outcome);
        }
        return won;
    }

    /** As {@link #end}. The caller's own thread makes the exception, so that its stack trace means something. */
    public boolean fail(int number, Supplier<InterlockException> failure) {
        boolean won = claim(number);
        if (won) {
            this.failure = failure;
            decide(Outcome.FAILED);
        }
        return won;
    }

    public Outcome outcome() {
        return OUTCOMES[outcome];
    }

    public int record() {
        return record;
    }

    public long lease() {
        return lease;
    }

    public InterlockException failure() {
        return Objects.requireNonNull(failure).get();
    }

    @SuppressWarnings("EnumOrdinal") // Storing a reference would cost the collector's barrier on every request.
    private void decide(Outcome outcome) {
        // Once the word is written, the session may be on its next request.
        boolean tell = watched;
        Thread thread = watcher;
        this.outcome = outcome.ordinal();
        WORD.setRelease(this, word(number(), DECIDED));
        if (tell && thread != null) {
            LockSupport.unpark(thread);
        } else if (tell) {
            listener.onDecided();
        }
    }

    private static boolean isWaiting(long word, int number) {
        return word == word(number, WAITING) || word == word(number, WATCHED);
    }

    private static long word(int number, int state) {
        return ((long) number << Integer.SIZE) | state;
    }
}
