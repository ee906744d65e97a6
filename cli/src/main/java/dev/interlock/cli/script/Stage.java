package dev.interlock.cli.script;

import dev.interlock.api.Counter;
import dev.interlock.api.LockScope;
import dev.interlock.api.Session;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** One scenario's sessions. It carries out their steps, and says what came of each. */
final class Stage {
    private static final String OK = "ok";
    private static final String DEADLOCK = "deadlock";
    private static final long NO_WAIT = 0;

    private final Cluster cluster;
    private final Map<Character, Session> sessions = new TreeMap<>();
    private final Requests requests = new Requests();

    Stage(Cluster cluster) {
        this.cluster = cluster;
    }

    /** Returns the step's outcome, once the cluster has settled. */
    String play(Step step) {
        requests.beginStep();
        return switch (step) {
            case Step.OnLock drop when drop.verb() == Verb.DROP -> drop(drop);
            case Step.OnLock ask -> ask(ask);
            case Step.OnSession cancel when cancel.verb() == Verb.CANCEL -> cancel(cancel.session());
            case Step.OnSession other -> changeTransaction(other);
            case Step.Drain _ -> drain();
        };
    }

    /** What each victim of the last step was told, with the sessions' letters in place of their ids. */
    List<String> deadlocks() {
        return requests.deadlocks.stream()
                .map(deadlock -> withLetters(String.valueOf(deadlock.getMessage())))
                .toList();
    }

    /** Leaves nothing held or awaited. */
    void clear() {
        sessions.values().forEach(Session::close);
        cluster.settle(requests);
    }

    private String ask(Step.OnLock step) {
        char letter = step.session();
        LockScope scope = step.verb() == Verb.HOLD ? LockScope.SESSION : LockScope.TRANSACTION;
        long timeoutNs = step.verb() == Verb.TRY ? NO_WAIT : Session.NO_TIMEOUT;
        long reorders = cluster.count(Counter.QUEUE_REORDERS);
        if (ready(letter).lockAsync(step.resource(), step.mode(), scope, timeoutNs, letter)) {
            requests.granted.add(letter);
        } else {
            requests.waiting.add(letter);
        }
        cluster.settle(requests);
        if (!requests.deadlocks.isEmpty()) {
            return DEADLOCK;
        }
        if (cluster.count(Counter.QUEUE_REORDERS) != reorders) {
            return "reordered";
        }
        return withWakes(
                requests.granted.remove(letter) ? "granted" : requests.waiting.contains(letter) ? "waits" : "refused");
    }

    private String drop(Step.OnLock step) {
        return settled(ready(step.session()).unlock(step.resource(), step.mode(), LockScope.SESSION) ? OK : "not-held");
    }

    private String cancel(char letter) {
        if (!session(letter).cancel()) {
            throw new IllegalStateException("it has no waiting request");
        }
        return settled(OK);
    }

    private String changeTransaction(Step.OnSession step) {
        Session session = ready(step.session());
        switch (step.verb()) {
            case SAVEPOINT -> session.savepoint();
            case ROLLBACK -> session.rollbackSavepoint();
            case KEEP -> session.keepSavepoint();
            default -> session.commit();
        }
        return settled(OK);
    }

    private String drain() {
        Set<Character> busy = new HashSet<>(sessions.keySet());
        while (!requests.waiting.containsAll(busy)) {
            busy.stream()
                    .filter(letter -> !requests.waiting.contains(letter))
                    .forEach(letter -> session(letter).unlockAll());
            busy.retainAll(requests.waiting);
            cluster.settle(requests);
        }
        return !busy.isEmpty() ? "stuck" : requests.deadlocks.isEmpty() ? OK : DEADLOCK;
    }

    private String settled(String outcome) {
        cluster.settle(requests);
        return requests.deadlocks.isEmpty() ? withWakes(outcome) : DEADLOCK;
    }

    private String withWakes(String outcome) {
        return requests.granted.isEmpty()
                ? outcome
                : outcome + ", wakes "
                        + requests.granted.stream().map(String::valueOf).collect(Collectors.joining(" "));
    }

    private String withLetters(String message) {
        String named = message;
        for (Map.Entry<Character, Session> session : sessions.entrySet()) {
            named = named.replaceAll(
                    "\\b\\Q" + session.getValue() + "\\E\\b", session.getKey().toString());
        }
        return named;
    }

    private Session ready(char letter) {
        if (requests.waiting.contains(letter)) {
            throw new IllegalStateException("it is waiting for a lock, so all that it can do is cancel");
        }
        return session(letter);
    }

    private Session session(char letter) {
        return sessions.computeIfAbsent(letter, _ -> cluster.deal(sessions.size()));
    }
}
