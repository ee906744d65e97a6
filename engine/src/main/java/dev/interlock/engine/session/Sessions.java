package dev.interlock.engine.session;

import dev.interlock.api.Counter;
import dev.interlock.api.EventQueue;
import dev.interlock.api.LimitExceededException;
import dev.interlock.api.Session;
import dev.interlock.engine.core.Counters;
import dev.interlock.engine.core.NodeContext;
import dev.interlock.engine.core.Request;
import dev.interlock.engine.core.SessionIds;
import dev.interlock.engine.directory.TransactionIds;
import dev.interlock.engine.lms.LaneGate;
import java.util.HashSet;
import java.util.Set;
import org.agrona.collections.IntArrayList;
import org.jspecify.annotations.Nullable;

/** Opens a node's sessions and event queues, and keeps track of them. */
public final class Sessions {
    final TransactionIds transactionIds;

    private final NodeContext node;
    private final LaneGate[] lanes;
    private final Set<EngineSession> open = new HashSet<>();
    private final IntArrayList freedSlots = new IntArrayList();
    private final Counters ofClosedSessions = new Counters();
    private long serial;

    public Sessions(NodeContext node, LaneGate[] lanes) {
        this.node = node;
        this.lanes = lanes;
        transactionIds = new TransactionIds(node.settings().epoch(), node.self());
    }

    public EventQueue newEventQueue() {
        node.lifecycle().checkRunning();
        return new EventLoop(node, lanes, new BastQueue(this::find));
    }

    public Session open() {
        return add(null);
    }

    public Session open(EventQueue events) {
        if (events instanceof EventLoop loop && loop.belongsTo(node)) {
            return add(loop);
        }
        throw new IllegalArgumentException("the event queue wasn't made by this node");
    }

    public synchronized long count(Counter counter) {
        long count = ofClosedSessions.get(counter);
        for (EngineSession session : open) {
            count += session.counters.get(counter);
        }
        return count;
    }

    synchronized void remove(EngineSession session) {
        open.remove(session);
        node.requests().remove(session.caller.request);
        freedSlots.pushInt(SessionIds.slot(session.caller.request.session()));
        ofClosedSessions.addAll(session.counters);
    }

    private synchronized Session add(@Nullable EventLoop loop) {
        node.lifecycle().checkRunning();
        if (open.size() == node.settings().maxSessions()) {
            throw new LimitExceededException(
                    open.size() + " sessions are open, which is the limit: raise sessions.max");
        }
        int slot = freedSlots.isEmpty() ? open.size() : freedSlots.getInt(freedSlots.size() - 1);
        EngineSession session = new EngineSession(node, lanes, this, SessionIds.of(node.self(), ++serial, slot), loop);
        // Only now, since making a session can run out of memory.
        if (!freedSlots.isEmpty()) {
            freedSlots.popInt();
        }
        open.add(session);
        node.requests().add(session.caller.request);
        return session;
    }

    private @Nullable Session find(long id) {
        Request request = node.requests().of(id);
        return request != null && request.listener() instanceof Caller caller ? caller.session : null;
    }
}
