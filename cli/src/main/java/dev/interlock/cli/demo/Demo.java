package dev.interlock.cli.demo;

import dev.interlock.api.Counter;
import dev.interlock.bench.Report;
import dev.interlock.bench.cluster.LocalCluster;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;

/** Directs a cluster of {@link DemoNode}s, shows what they do, and checks their books. */
public final class Demo {
    private static final long PROGRESS_NS = TimeUnit.SECONDS.toNanos(1);

    private final LocalCluster cluster;
    private final PrintWriter out;

    public Demo(LocalCluster cluster, PrintWriter out) {
        this.cluster = cluster;
        this.out = out;
    }

    /**
     * Runs the bank for a time.
     *
     * @throws IllegalStateException if the books are wrong, or a node fails
     */
    public void run(int nodes, Duration time) throws InterruptedException {
        out.printf(
                "Starting %d node %s, with %d accounts in %d shared blocks%n",
                nodes, nodes == 1 ? "process" : "processes", Accounts.COUNT, Accounts.COUNT / Accounts.PER_BLOCK);
        String transports = cluster.gather(String[].class).stream()
                .flatMap(Arrays::stream)
                .distinct()
                .collect(Collectors.joining(", "));
        // It gives the reason for the transport, which on one host is the same for every pair.
        Optional<String> firstLogged = cluster.log(1).stream().findFirst();

        cluster.broadcast(Order.START);
        showProgress(time.toNanos());
        cluster.broadcast(Order.STOP);
        Tally tally = new Tally();
        cluster.gather(Tally.class).forEach(tally::add);
        cluster.broadcast(Order.READ);
        List<Ledger> books = cluster.gather(Ledger.class);

        out.printf("%ntransport  %s%n", transports.isEmpty() ? "none: one node needs no messages" : transports);
        firstLogged.ifPresent(line -> out.printf("           %s%n", line));
        showWork(tally);
        check(books, tally);
    }

    private void showProgress(long totalNs) throws InterruptedException {
        long startNs = System.nanoTime();
        for (long dueNs = 0; dueNs < totalNs; ) {
            dueNs = Math.min(dueNs + PROGRESS_NS, totalNs);
            TimeUnit.NANOSECONDS.sleep(startNs + dueNs - System.nanoTime());
            cluster.broadcast(Order.COUNT);
            long transfers = cluster.gather(Long.class).stream().reduce(0L, Long::sum);
            out.printf("%6.1f s %,12d transfers%n", (System.nanoTime() - startNs) / 1e9, transfers);
        }
    }

    private void showWork(Tally tally) {
        Histogram latency = tally.transferNs();
        out.printf("work       %,d transfers, %,d audits%n", latency.getTotalCount(), tally.audits);
        out.printf(
                "locks      %,d cached, %,d remote, %,d waited%n",
                tally.count(Counter.LOCK_HITS),
                tally.count(Counter.LOCK_REMOTE_REQUESTS),
                tally.count(Counter.LOCK_WAITS));
        out.printf(
                "blocks     %,d 0-way, %,d 2-way, %,d 3-way%n",
                tally.count(Counter.BLOCK_0_WAY), tally.count(Counter.BLOCK_2_WAY), tally.count(Counter.BLOCK_3_WAY));
        String percentiles = Stream.of("50", "90", "99", "99.9")
                .map(p -> "p" + p + " " + Report.time((double) latency.getValueAtPercentile(Double.parseDouble(p))))
                .collect(Collectors.joining(", "));
        out.printf("latency    %s, for a transfer of 2 locks and 3 pins%n", percentiles);
    }

    private void check(List<Ledger> books, Tally tally) {
        long expected = Accounts.COUNT * Accounts.OPENING_BALANCE;
        for (Ledger ledger : books) {
            if (ledger.total() != expected) {
                throw new IllegalStateException("the total is wrong: %,d, not %,d".formatted(ledger.total(), expected));
            }
            ledger.requireSameAs(tally.records);
        }
        if (tally.failedAudits > 0) {
            throw new IllegalStateException("%,d audits saw a wrong balance".formatted(tally.failedAudits));
        }
        out.printf("total      %,d: correct on every node, and every account matches the tellers' records%n", expected);
    }
}
