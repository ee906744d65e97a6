package dev.interlock.testkit.simulation.soak;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The requests that are out and the holds that stand, as far as their sessions know, oldest first. */
final class LiveCalls implements Checker {
    private final List<Call> calls = new ArrayList<>();

    @Override
    public void onAsked(Call call) {
        calls.add(call);
    }

    @Override
    public void onGone(Call call) {
        calls.remove(call);
    }

    List<Call> where(Predicate<Call> test) {
        List<Call> found = new ArrayList<>();
        for (Call call : calls) {
            if (test.test(call)) {
                found.add(call);
            }
        }
        return found;
    }

    List<Call> rivalsOf(Call call) {
        return where(call::conflictsWith);
    }

    List<Call> holdersAgainst(Call call) {
        return where(other -> other.isHeld && other.conflictsWith(call));
    }

    /** Whether a chain of hard edges leads from a wait back to it, through waits that are {@code eligible}. */
    boolean isInCycle(Call wait, Predicate<Call> eligible) {
        List<Call> reached = new ArrayList<>(List.of(wait));
        for (int i = 0; i < reached.size(); i++) {
            for (Call hold : holdersAgainst(reached.get(i))) {
                Call next = hold.owner.outstanding();
                if (wait.equals(next)) {
                    return true;
                }
                if (next != null && next.awaitsLock() && eligible.test(next) && !reached.contains(next)) {
                    reached.add(next);
                }
            }
        }
        return false;
    }

    @Override
    public String toString() {
        return calls.stream().map(call -> "\n  " + call).collect(Collectors.joining());
    }
}
