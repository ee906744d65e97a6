package dev.interlock.testkit.simulation.soak;

import dev.interlock.api.EventHandler;
import dev.interlock.api.InterlockException;
import dev.interlock.api.LockMode;
import dev.interlock.api.LockScope;
import dev.interlock.api.Resource;
import dev.interlock.api.Session;
import dev.interlock.testkit.simulation.SimulatedCluster;
import java.util.List;

/** Once every session has closed, no trace of any call is in anyone's way, or in a table that caches nothing. */
final class Leftovers implements EventHandler {
    private boolean granted;

    private Leftovers() {}

    static void check(SimulatedCluster cluster, Plan plan, List<Resource> resources) {
        cluster.settle();
        if (!plan.cachesLocks && cluster.lockRecords() != 0) {
            throw new Violation(Leftovers.class, cluster.lockRecords() + " records are left in the lock tables");
        }
        for (int node = 0; node < cluster.size(); node++) {
            new Leftovers().tryAll(cluster, node, resources);
        }
    }

    @Override
    public void onGranted(Session session, long token) {
        granted = true;
    }

    @Override
    public void onFailed(Session session, long token, InterlockException failure) {}

    private void tryAll(SimulatedCluster cluster, int node, List<Resource> resources) {
        try (Session session = cluster.openSession(node, this)) {
            for (Resource resource : resources) {
                granted = session.lockAsync(resource, LockMode.ACCESS_EXCLUSIVE, LockScope.TRANSACTION, 0, 0);
                if (!granted) {
                    cluster.settle();
                }
                if (!granted) {
                    throw new Violation(Leftovers.class, session + " can't take " + resource + ", which nobody holds");
                }
                session.commit();
            }
        }
    }
}
