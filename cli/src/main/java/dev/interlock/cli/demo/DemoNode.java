package dev.interlock.cli.demo;

import dev.interlock.api.Counter;
import dev.interlock.api.Node;
import dev.interlock.api.Session;
import dev.interlock.bench.cluster.NodeProgram;
import dev.interlock.bench.cluster.Parent;
import dev.interlock.bench.cluster.Placement;
import dev.interlock.node.Interlock;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** One process of the demo. It follows {@link Order}s until the cluster is closed. */
public class DemoNode implements NodeProgram {
    private static final int TELLERS = 2;
    private static final int CACHE_BLOCKS = 128;
    private static final int MAX_SESSIONS = 16;
    private static final int MAX_LOCKS = 1024;

    private final List<Teller> tellers = new ArrayList<>();
    private final List<Thread> threads = new ArrayList<>();

    @Override
    public final void run(Placement placement, Parent parent) throws InterruptedException {
        try (Node node = Interlock.start(placement
                        .config()
                        .cacheBlocks(CACHE_BLOCKS)
                        .maxSessions(MAX_SESSIONS)
                        .maxLocks(MAX_LOCKS)
                        .build());
                Session session = node.openSession()) {
            Accounts accounts = new Accounts(session);
            if (node.id() == 1) {
                open(accounts);
            }
            parent.send(transports(node, placement.nodes()));
            while (true) {
                switch (parent.receive(Order.class)) {
                    case START -> startTellers(node);
                    case COUNT ->
                        parent.send(
                                tellers.stream().mapToLong(Teller::transfers).sum());
                    case STOP -> parent.send(stopTellers(node));
                    case READ -> parent.send(accounts.readAll());
                }
            }
        }
    }

    /** Tests override this to falsify the books. */
    void open(Accounts accounts) {
        accounts.create();
    }

    private static List<String> transports(Node node, int nodes) {
        return IntStream.rangeClosed(1, nodes)
                .filter(peer -> peer != node.id())
                .mapToObj(node::transportTo)
                .toList();
    }

    private void startTellers(Node node) {
        for (int i = 0; i < TELLERS; i++) {
            Teller teller = new Teller(node.openSession(), (long) node.id() * TELLERS + i);
            tellers.add(teller);
            threads.add(Thread.ofPlatform().name("teller-" + i).start(teller));
        }
    }

    private Tally stopTellers(Node node) throws InterruptedException {
        tellers.forEach(Teller::stop);
        for (Thread thread : threads) {
            thread.join();
        }
        Tally tally = new Tally();
        tellers.forEach(tally::add);
        for (Counter counter : Counter.values()) {
            tally.add(counter, node.count(counter));
        }
        return tally;
    }
}
