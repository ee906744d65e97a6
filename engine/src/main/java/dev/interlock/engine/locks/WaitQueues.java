package dev.interlock.engine.locks;

import static dev.interlock.shm.Slab.NONE;

import org.agrona.concurrent.EpochNanoClock;

/** Each entry's queue of waiters, and PostgreSQL's rules on who may pass whom. */
final class WaitQueues {
    private final GrdEntries entries;
    private final Owners owners;
    private final EpochNanoClock clock;
    private final long deadlockDelayNs;
    private int firstContended = NONE;
    private int firstUnchecked = NONE;

    WaitQueues(LockTable table, EpochNanoClock clock, long deadlockDelayNs) {
        entries = table.entries;
        owners = table.owners;
        this.clock = clock;
        this.deadlockDelayNs = deadlockDelayNs;
    }

    /** Whether a new request conflicts with no other holder, and with no waiter ahead of its place. */
    boolean isGrantable(int entry, int owner) {
        int mode = owners.wanted(owner);
        if (isBlockedByHolder(entry, owner)) {
            return false;
        }
        if (!Modes.blocks(entries.awaitedModes(entry), mode)) {
            return true;
        }
        int place = placeOf(entry, owner);
        if (place == NONE) {
            return false;
        }
        for (int ahead = entries.firstWaiter(entry); ahead != place; ahead = owners.line.next(ahead)) {
            if (Modes.blocks(Modes.bit(owners.wanted(ahead)), mode)) {
                return false;
            }
        }
        return true;
    }

    boolean isBlockedByHolder(int entry, int owner) {
        int conflicting = entries.heldModes(entry) & Modes.conflicts(Modes.bit(owners.wanted(owner)));
        if ((conflicting & ~owners.held(owner)) != 0) {
            return true;
        }
        return conflicting != 0 && heldBySeveral(entry, conflicting) != 0;
    }

    /** Those of {@code modes} that more than one owner holds. */
    int heldBySeveral(int entry, int modes) {
        int several = 0;
        for (int rest = modes; rest != 0; rest &= rest - 1) {
            int mode = Modes.first(rest);
            several |= entries.holders(entry, mode) > 1 ? Modes.bit(mode) : 0;
        }
        return several;
    }

    /** The first waiter that an owner's own holds block, ahead of which its request goes; else {@code NONE}. */
    int placeOf(int entry, int owner) {
        int blocked = Modes.conflicts(owners.held(owner)) & entries.awaitedModes(entry);
        int waiter = blocked == 0 ? NONE : entries.firstWaiter(entry);
        while (waiter != NONE && !Modes.contains(blocked, owners.wanted(waiter))) {
            waiter = owners.line.next(waiter);
        }
        return waiter;
    }

    /** Queues an owner ahead of {@code follower}, or last, and starts the time to its deadlock check. */
    void add(int entry, int owner, int follower) {
        int first = entries.firstWaiter(entry);
        if (first == NONE) {
            firstContended = entries.contended.append(firstContended, entry);
        }
        entries.firstWaiter(entry, owners.line.insertBefore(first, follower, owner));
        entries.addWaiters(entry, owners.wanted(owner), 1);
        owners.queued(owner, true);
        owners.deadlineNs(owner, clock.nanoTime() + deadlockDelayNs);
        firstUnchecked = owners.unchecked.append(firstUnchecked, owner);
    }

    void remove(int entry, int owner) {
        entries.firstWaiter(entry, owners.line.remove(entries.firstWaiter(entry), owner));
        if (entries.firstWaiter(entry) == NONE) {
            firstContended = entries.contended.remove(firstContended, entry);
        }
        entries.addWaiters(entry, owners.wanted(owner), -1);
        owners.queued(owner, false);
        if (owners.unchecked.isLinked(owner)) {
            firstUnchecked = owners.unchecked.remove(firstUnchecked, owner);
        }
    }

    void moveToFront(int entry, int owner) {
        int rest = owners.line.remove(entries.firstWaiter(entry), owner);
        entries.firstWaiter(entry, owners.line.insertBefore(rest, rest, owner));
    }

    /** The first of the entries that have waiters. */
    int firstContended() {
        return firstContended;
    }

    /** When the next wait is due for its deadlock check. */
    long deadlineNs() {
        return firstUnchecked == NONE ? Long.MAX_VALUE : owners.deadlineNs(firstUnchecked);
    }

    /** Marks the waits that are due as checked, and says whether there were any. Only a new wait can close a cycle. */
    boolean takeDue(long nowNs) {
        boolean any = false;
        while (deadlineNs() <= nowNs) {
            firstUnchecked = owners.unchecked.remove(firstUnchecked, firstUnchecked);
            any = true;
        }
        return any;
    }
}
