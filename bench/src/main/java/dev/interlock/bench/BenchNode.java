package dev.interlock.bench;

import dev.interlock.bench.cluster.NodeProgram;
import dev.interlock.bench.cluster.Parent;
import dev.interlock.bench.cluster.Placement;

/** One process of a benchmark. */
public final class BenchNode implements NodeProgram {
    record Job(CaseName name, long warmUpNs, long timeNs) {}

    @Override
    public void run(Placement placement, Parent parent) throws InterruptedException {
        Job job = parent.receive(Job.class);
        Rig rig = new Rig(placement, job.name(), job.name().hasCoreForEachNode());
        Case instance = job.name().create(rig);
        if (rig.isDriver()) {
            Driver driver = new Driver(rig, job.name(), instance);
            driver.warmUp(job.warmUpNs());
            parent.send(driver.measure(job.timeNs()));
        } else {
            new Responder(rig, instance).run();
        }
    }
}
