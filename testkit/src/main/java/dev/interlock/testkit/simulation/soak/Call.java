package dev.interlock.testkit.simulation.soak;

import dev.interlock.api.LockMode;

/** A request for a lock or a pin, and then the hold that it gave. A pin's mode is Share or Exclusive. */
final class Call {
    enum Form {
        WAIT,
        TRY,
        CREATE
    }

    final Client owner;
    final Target target;
    final LockMode mode;
    final Form form;
    final long askedNs;
    final long timeoutNs;
    final long transactionStartNs;
    boolean isHeld;
    boolean isCancelled;

    Call(Client owner, Target target, LockMode mode, Form form, long timeoutNs) {
        this.owner = owner;
        this.target = target;
        this.mode = mode;
        this.form = form;
        this.timeoutNs = timeoutNs;
        askedNs = owner.nowNs();
        transactionStartNs = owner.transactionStartNs();
    }

    boolean conflictsWith(Call other) {
        return !owner.equals(other.owner) && target.equals(other.target) && mode.conflictsWith(other.mode);
    }

    /** Whether it may be in a lock's queue. */
    boolean awaitsLock() {
        return !isHeld && !isCancelled && !target.isBlock() && form == Form.WAIT;
    }

    @Override
    public String toString() {
        return "%s %s %s on %s (%s at %d ns)"
                .formatted(owner, isHeld ? "holds" : "asks for", mode, target, form, askedNs);
    }
}
