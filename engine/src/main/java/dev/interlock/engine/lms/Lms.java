package dev.interlock.engine.lms;

import dev.interlock.engine.core.NodeContext;
import dev.interlock.shm.Affinity;
import java.util.OptionalInt;

/** The loop of a lane's own thread. Given a core it spins there; otherwise it spins briefly after work, then sleeps. */
public final class Lms implements Runnable {
    private final NodeContext node;
    private final LaneGate gate;
    private final OptionalInt core;
    private final Spin spin;

    public Lms(NodeContext node, LaneGate gate, OptionalInt core) {
        this.node = node;
        this.gate = gate;
        this.core = core;
        spin = new Spin(node);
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
        boolean spinning = spin.begin(Long.MAX_VALUE);
        while (spinning && node.lifecycle().isRunning() && !gate.wakeups.isLoopPolling()) {
            int work = gate.work();
            if (work > 0) {
                spin.paidOff();
                spinning = spin.begin(Long.MAX_VALUE);
            } else {
                spinning = work == 0 && spin.goesOn();
            }
        }
    }
}
