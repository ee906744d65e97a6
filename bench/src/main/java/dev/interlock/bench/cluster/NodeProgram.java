package dev.interlock.bench.cluster;

/** What each process of a {@link LocalCluster} runs. It needs a public constructor with no parameters. */
public interface NodeProgram {
    /** Starts a node and does its work. An exception, on any thread, fails the whole cluster. */
    void run(Placement placement, Parent parent) throws InterruptedException;
}
