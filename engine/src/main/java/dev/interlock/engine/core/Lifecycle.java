package dev.interlock.engine.core;

import dev.interlock.api.NodeStoppedException;
import dev.interlock.engine.spi.BrokenChannelException;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Whether the node still runs, and if not, why. A stop is final, and its first reason stands. */
public final class Lifecycle {
    private static final System.Logger LOG = System.getLogger("dev.interlock.engine");

    private record Stop(String reason, @Nullable Throwable cause) {}

    private final List<Integer> nodeIds;
    private final int nodeId;
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    private volatile @Nullable Stop stop;

    public Lifecycle(List<Integer> nodeIds, int nodeId) {
        this.nodeIds = nodeIds;
        this.nodeId = nodeId;
    }

    /** Adds something quick for the thread that stops the node to run. */
    public void onStop(Runnable listener) {
        listeners.add(listener);
    }

    public boolean isRunning() {
        return stop == null;
    }

    public void checkRunning() {
        if (stop != null) {
            throw stopped();
        }
    }

    public NodeStoppedException stopped() {
        Stop why = Objects.requireNonNull(stop);
        return new NodeStoppedException(why.reason(), why.cause());
    }

    public void close() {
        stop("was closed", null);
    }

    public void fail(Throwable cause) {
        if (cause instanceof BrokenChannelException broken) {
            if (stop("has stopped: lost node " + nodeIds.get(broken.peer()) + ": " + broken.getMessage(), cause)) {
                LOG.log(Level.WARNING, stopped().getMessage());
            }
        } else if (stop("has stopped on a fatal error: " + cause, cause)) {
            LOG.log(Level.ERROR, stopped().getMessage(), cause);
        }
    }

    private boolean stop(String what, @Nullable Throwable cause) {
        synchronized (this) {
            if (stop != null) {
                return false;
            }
            stop = new Stop("node " + nodeId + " " + what, cause);
        }
        listeners.forEach(Runnable::run);
        return true;
    }
}
