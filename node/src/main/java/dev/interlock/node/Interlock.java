package dev.interlock.node;

import dev.interlock.api.Node;
import dev.interlock.engine.Engine;
import dev.interlock.engine.spi.EngineSettings;
import dev.interlock.node.mesh.Mesh;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.agrona.CloseHelper;
import org.agrona.concurrent.EpochNanoClock;

/**
 * Starts nodes.
 *
 * {@snippet :
 * Config config = Config.builder()
 *         .nodeId(1)
 *         .node(1, "127.0.0.1", 7401)
 *         .node(2, "127.0.0.1", 7402)
 *         .directory(Path.of("/var/lib/interlock"))
 *         .build();
 * try (Node node = Interlock.start(config);
 *         Session session = node.openSession()) {
 *     session.lock(Resource.advisory("orders"), LockMode.EXCLUSIVE);
 * }
 * }
 */
public final class Interlock {
    /** One for all the nodes in this JVM, so that they agree on which transaction is the youngest. */
    private static final EpochNanoClock CLOCK = steadyClock();

    private Interlock() {}

    /**
     * Starts a node, and waits until all declared nodes are connected to each other.
     *
     * @throws StartException if it can't, with the cause and the fix
     */
    public static Node start(Config config) {
        JvmFlags.require();
        Mesh mesh = Mesh.connect(config);
        Engine engine = null;
        try {
            engine = new Engine(settings(config, mesh.epoch()), mesh.frames(), mesh.networks(), CLOCK);
            engine.closeWith(mesh);
            engine.start(config.lmsCores());
            return engine;
        } catch (RuntimeException | OutOfMemoryError e) {
            CloseHelper.quietCloseAll(engine, mesh);
            throw new StartException("node " + config.nodeId() + " can't start: " + e.getMessage(), e);
        }
    }

    private static EngineSettings settings(Config config, int epoch) {
        return new EngineSettings(
                config.nodeIds(),
                config.nodeId(),
                epoch,
                config.maxSessions(),
                config.maxLocks(),
                config.cachedLocks(),
                config.deadlockDelay().toNanos(),
                config.spin().toNanos(),
                config.callerRuns());
    }

    /** Starts at the wall clock's time, and never steps with it, so that no time-out fires early or late. */
    private static EpochNanoClock steadyClock() {
        Instant now = Instant.now();
        long nowNs = System.nanoTime();
        long offsetNs = ChronoUnit.NANOS.between(Instant.EPOCH, now) - nowNs;
        return () -> offsetNs + System.nanoTime();
    }
}
