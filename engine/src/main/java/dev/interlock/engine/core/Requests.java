package dev.interlock.engine.core;

import dev.interlock.api.InterlockException;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Where lanes find the open sessions' requests. What is meant for a closed session finds nothing. */
public final class Requests {
    private final AtomicReferenceArray<@Nullable Request> bySlot;

    public Requests(int slots) {
        bySlot = new AtomicReferenceArray<>(slots);
    }

    public void add(Request request) {
        bySlot.set(SessionIds.slot(request.session()), request);
    }

    public void remove(Request request) {
        bySlot.set(SessionIds.slot(request.session()), null);
    }

    public @Nullable Request of(long session) {
        Request request = bySlot.get(SessionIds.slot(session));
        return request != null && request.session() == session ? request : null;
    }

    /** The request, if the session still waits for it and the caller has won the right to decide it. */
    public @Nullable Request claim(long session, int number) {
        Request request = of(session);
        return request != null && request.claim(number) ? request : null;
    }

    public void refuse(long session, int number) {
        Request request = of(session);
        if (request != null) {
            request.end(number, Request.Outcome.REFUSED);
        }
    }

    public boolean fail(long session, int number, Supplier<InterlockException> failure) {
        Request request = of(session);
        return request != null && request.fail(number, failure);
    }

    public void failAll(Supplier<InterlockException> failure) {
        for (int slot = 0; slot < bySlot.length(); slot++) {
            Request request = bySlot.get(slot);
            if (request != null) {
                request.fail(request.number(), failure);
            }
        }
    }
}
