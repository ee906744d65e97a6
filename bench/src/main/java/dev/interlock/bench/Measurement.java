package dev.interlock.bench;

import com.google.gson.annotations.SerializedName;
import org.jspecify.annotations.Nullable;

/**
 * One case's result. Where operations are timed in batches, the percentiles are those of the batches' means.
 *
 * @param transport the one that the nodes used
 * @param bytesPerOp heap allocation by all threads of all node processes
 */
public record Measurement(
        @SerializedName("case") String name,
        String transport,
        double p50Ns,
        double p99Ns,
        double opsPerS,
        double bytesPerOp,
        String baseline,
        double baselineP50Ns,
        @Nullable String remark) {}
