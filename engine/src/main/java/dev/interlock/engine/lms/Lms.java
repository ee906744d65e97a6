package dev.interlock.engine.lms;

import dev.interlock.engine.core.NodeContext;
import dev.interlock.shm.Affinity;
import java.util.OptionalInt;

/** The loop of a lane's own thread. Given a core it spins there; otherwise it spins briefly after work, then sleeps. */
public final class Lms implements Runnable {
    private static final int POLLS_PER_CLOCK_READ = 32;

    private final NodeContext node;
    private final LaneGate gate;
    private final OptionalInt core;

    public Lms(NodeContext node, LaneGate gate, OptionalInt core) {
        this.node = node;
        this.gate = gate;
        this.core = core;
    }

    @Override
    public void run() {
        try {
            if (core.isPresent()) {
                Affinity.pinTo(core.getAsInt());
                spinForever();
            } else {
                spinAndSleep();
            }
        } catch (RuntimeException | Error e) {
            node.lifecycle().fail(e);
        } finally {
            gate.retire();
        }
    }

    private void spinForever() {
        while (node.lifecycle().isRunning()) {
            if (gate.work() <= 0) {
                Thread.onSpinWait();
            }
        }
    }

    private void spinAndSleep() {
        while (node.lifecycle().isRunning()) {
            int work = gate.work();
            if (work < 0) {
                // The caller that is inside may need this very core.
                Thread.yield();
            } else if (work > 0) {
                spinWhileBusy();
            }
            gate.sleep();
        }
    }

    /** Polls until nothing has come for a while, or a caller has taken over. */
    private void spinWhileBusy() {
        long idleSinceNs = 0;
        for (int idlePolls = 1; node.lifecycle().isRunning() && !gate.doorbell.isLoopPolling(); idlePolls++) {
            int work = gate.work();
            if (work < 0) {
                return;
            } else if (work > 0) {
                idlePolls = 0;
            } else if (idlePolls % POLLS_PER_CLOCK_READ == 0) {
                long nowNs = node.clock().nanoTime();
                idleSinceNs = idlePolls == POLLS_PER_CLOCK_READ ? nowNs : idleSinceNs;
                if (nowNs - idleSinceNs >= node.settings().spinNs()) {
                    return;
                }
            }
        }
    }
}
