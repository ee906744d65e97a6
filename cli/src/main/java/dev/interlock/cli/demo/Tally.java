package dev.interlock.cli.demo;

import dev.interlock.api.Counter;
import java.util.HashMap;
import java.util.Map;
import org.HdrHistogram.Histogram;

/** The sum of some tellers' work, and of their nodes' counters. */
final class Tally {
    final Ledger records = new Ledger();
    long audits;
    long failedAudits;

    private final Map<Counter, Long> counts = new HashMap<>();
    private final Map<Long, Long> transfersByNs = new HashMap<>();

    void add(Teller teller) {
        records.addAll(teller.records);
        audits += teller.audits;
        failedAudits += teller.failedAudits;
        teller.transferNs
                .recordedValues()
                .forEach(bucket -> addTransfers(bucket.getValueIteratedTo(), bucket.getCountAtValueIteratedTo()));
    }

    void add(Tally other) {
        records.addAll(other.records);
        audits += other.audits;
        failedAudits += other.failedAudits;
        other.counts.forEach(this::add);
        other.transfersByNs.forEach(this::addTransfers);
    }

    void add(Counter counter, long count) {
        counts.merge(counter, count, Long::sum);
    }

    long count(Counter counter) {
        return counts.getOrDefault(counter, 0L);
    }

    Histogram transferNs() {
        Histogram histogram = Teller.newHistogram();
        transfersByNs.forEach(histogram::recordValueWithCount);
        return histogram;
    }

    private void addTransfers(long latencyNs, long count) {
        transfersByNs.merge(latencyNs, count, Long::sum);
    }
}
