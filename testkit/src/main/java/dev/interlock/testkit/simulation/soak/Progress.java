package dev.interlock.testkit.simulation.soak;

import java.util.ArrayList;
import java.util.List;

/**
 * In a settled cluster, a request is still out only because it waits, through others perhaps, for a session that is
 * free to release. So no wake-up was lost, and every cycle, hard or soft, has been undone.
 */
record Progress(LiveCalls live) implements Checker {
    @Override
    public void onSettled() {
        for (Call call : live.where(call -> !call.isHeld)) {
            if (call.form == Call.Form.TRY || call.isCancelled) {
                throw violation(call + ", and has no answer");
            }
            if (call.awaitsLock() && live.isInCycle(call, _ -> true)) {
                throw violation(call + ", in a deadlock that nothing resolves");
            }
            if (!waitsForFreeSession(call)) {
                throw violation(call + ", and waits for nobody who could release");
            }
        }
    }

    private boolean waitsForFreeSession(Call wait) {
        List<Call> reached = new ArrayList<>(List.of(wait));
        for (int i = 0; i < reached.size(); i++) {
            for (Call rival : obstaclesTo(reached.get(i))) {
                Call next = rival.owner.outstanding();
                if (next == null) {
                    return true;
                }
                if (!reached.contains(next)) {
                    reached.add(next);
                }
            }
        }
        return false;
    }

    /** A fetch is never abandoned, so a reader can wait for another reader, behind a writer that has left. */
    private List<Call> obstaclesTo(Call wait) {
        return wait.target.isBlock() ? live.where(other -> other.target.equals(wait.target)) : live.rivalsOf(wait);
    }
}
