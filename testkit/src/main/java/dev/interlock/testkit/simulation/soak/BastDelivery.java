package dev.interlock.testkit.simulation.soak;

import dev.interlock.api.LockMode;
import java.util.HashSet;
import java.util.Set;

/** A holder that is in the way of a lasting wait has been told so, unless it waits for that resource itself. */
final class BastDelivery implements Checker {
    private record Bast(Client holder, Target target, LockMode wanted) {}

    private final LiveCalls live;
    private final Set<Bast> heard = new HashSet<>();

    BastDelivery(LiveCalls live) {
        this.live = live;
    }

    @Override
    public void onBast(Client holder, Target target, LockMode wanted) {
        heard.add(new Bast(holder, target, wanted));
    }

    /** What a session heard during an earlier hold says nothing of its next. */
    @Override
    public void onAsked(Call call) {
        if (!call.target.isBlock()
                && live.where(other -> other.owner.equals(call.owner) && other.target.equals(call.target))
                                .size()
                        == 1) {
            for (LockMode mode : LockMode.values()) {
                heard.remove(new Bast(call.owner, call.target, mode));
            }
        }
    }

    @Override
    public void onSettled() {
        for (Call wait : live.where(Call::awaitsLock)) {
            for (Call hold : live.holdersAgainst(wait)) {
                Call next = hold.owner.outstanding();
                boolean converting = next != null && next.target.equals(hold.target);
                if (!converting && !heard.contains(new Bast(hold.owner, hold.target, wait.mode))) {
                    throw violation(hold + ", and hasn't heard that " + wait);
                }
            }
        }
    }
}
