package dev.interlock.testkit.simulation;

import dev.interlock.api.BlockReader;
import dev.interlock.api.BlockWriter;
import dev.interlock.api.EventHandler;
import dev.interlock.api.InterlockException;
import dev.interlock.api.LockMode;
import dev.interlock.api.LockScope;
import dev.interlock.api.Resource;
import dev.interlock.api.Session;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A session in a script. It makes non-blocking calls, and remembers how the last one ended. */
final class Actor implements EventHandler {
    static final long FILE = 7;

    enum State {
        WAITING,
        GRANTED,
        REFUSED,
        FAILED
    }

    final Session session;
    final List<LockMode> basts = new ArrayList<>();
    State state;
    InterlockException failure;

    /** The first number in the block, when {@link #read} or {@link #increment} last had it. */
    long seen;

    private final BlockReader reader;
    private final BlockWriter writer;
    private Runnable whenGranted;

    Actor(SimulatedCluster cluster, int node) {
        session = cluster.openSession(node, this);
        reader = session.newReader();
        writer = session.newWriter();
    }

    Actor lock(Resource resource, LockMode mode) {
        return lock(resource, mode, Duration.ofNanos(Session.NO_TIMEOUT));
    }

    Actor tryLock(Resource resource, LockMode mode) {
        return lock(resource, mode, Duration.ZERO);
    }

    Actor lock(Resource resource, LockMode mode, Duration timeout) {
        return begin(session.lockAsync(resource, mode, LockScope.TRANSACTION, timeout.toNanos(), 0), () -> {});
    }

    BlockReader pinToRead(long block) {
        return pin(session.newReader(), block);
    }

    BlockWriter pinToWrite(long block) {
        return pin(session.newWriter(), block);
    }

    BlockWriter create(long block) {
        BlockWriter handle = session.newWriter();
        begin(handle.createAsync(FILE, block, 0), () -> {});
        return handle;
    }

    /** Pins a block, and unpins it as soon as it has been read. */
    Actor read(long block) {
        return begin(reader.pinAsync(FILE, block, Session.NO_TIMEOUT, 0), () -> {
            seen = reader.getLong(0);
            reader.close();
        });
    }

    /** Pins a block, and unpins it as soon as its first number has been raised. */
    Actor increment(long block) {
        return begin(writer.pinAsync(FILE, block, Session.NO_TIMEOUT, 0), () -> {
            seen = writer.getLong(0);
            writer.putLong(0, seen + 1);
            writer.close();
        });
    }

    @Override
    public void onGranted(Session session, long token) {
        state = State.GRANTED;
        whenGranted.run();
    }

    @Override
    public void onRefused(Session session, long token) {
        state = State.REFUSED;
    }

    @Override
    public void onFailed(Session session, long token, InterlockException failure) {
        state = State.FAILED;
        this.failure = failure;
    }

    @Override
    public void onBlocking(Session session, Resource resource, LockMode wanted) {
        basts.add(wanted);
    }

    private <H extends BlockReader> H pin(H handle, long block) {
        begin(handle.pinAsync(FILE, block, Session.NO_TIMEOUT, 0), () -> {});
        return handle;
    }

    private Actor begin(boolean granted, Runnable whenGranted) {
        this.whenGranted = whenGranted;
        state = State.WAITING;
        failure = null;
        if (granted) {
            onGranted(session, 0);
        }
        return this;
    }
}
