package dev.interlock.engine.session;

import dev.interlock.api.EventHandler;
import dev.interlock.api.Resource;
import dev.interlock.api.Session;
import dev.interlock.engine.locks.Modes;
import java.util.function.LongFunction;
import org.agrona.concurrent.ManyToManyConcurrentArrayQueue;
import org.agrona.concurrent.ManyToOneConcurrentArrayQueue;
import org.jspecify.annotations.Nullable;

/** Carries BASTs from the lanes to one event loop, in a fixed set of notices that go round. */
final class BastQueue {
    private static final int CAPACITY = 1024;

    private static final class Notice {
        final Resource resource = new Resource();
        long session;
        int wantedModes;
    }

    private final ManyToManyConcurrentArrayQueue<Notice> blank = new ManyToManyConcurrentArrayQueue<>(CAPACITY);
    private final ManyToOneConcurrentArrayQueue<Notice> filled = new ManyToOneConcurrentArrayQueue<>(CAPACITY);
    private final LongFunction<@Nullable Session> openSessions;

    BastQueue(LongFunction<@Nullable Session> openSessions) {
        this.openSessions = openSessions;
        while (blank.size() < CAPACITY) {
            blank.add(new Notice());
        }
    }

    boolean offer(long session, long high, long low, int wantedModes) {
        Notice notice = blank.poll();
        if (notice == null) {
            return false;
        }
        notice.resource.setBits(high, low);
        notice.session = session;
        notice.wantedModes = wantedModes;
        return filled.add(notice);
    }

    int size() {
        return filled.size();
    }

    /** Reports up to {@code limit} notices, and returns the number of events. */
    int report(EventHandler handler, int limit) {
        int events = 0;
        for (int i = 0; i < limit; i++) {
            Notice notice = filled.poll();
            if (notice != null) {
                try {
                    events += report(handler, notice);
                } finally {
                    // A lane that is halfway through taking a blank can make the queue look full.
                    while (!blank.offer(notice)) {
                        Thread.yield();
                    }
                }
            }
        }
        return events;
    }

    private int report(EventHandler handler, Notice notice) {
        int events = 0;
        for (int rest = notice.wantedModes; rest != 0; rest &= rest - 1) {
            Session session = openSessions.apply(notice.session);
            if (session != null) {
                events++;
                handler.onBlocking(session, notice.resource, Modes.named(Modes.first(rest)));
            }
        }
        return events;
    }
}
