package dev.interlock.bench;

import com.google.gson.FieldNamingPolicy;
import com.google.gson.GsonBuilder;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;

/** Shows measurements as a table while they come, and gives them as JSON. */
public final class Report {
    private static final String ROW = "%-20s %-9s %9s %9s %12s %9s %7s %9s  %s%n";
    private static final MathContext NEVER_DOWN = new MathContext(3, RoundingMode.UP);

    private final List<Measurement> measurements = new ArrayList<>();
    private final PrintWriter out;

    public Report(PrintWriter out) {
        this.out = out;
    }

    /** A time in the unit that suits it. */
    public static String time(double ns) {
        if (ns < 1e3) {
            return "%.1f ns".formatted(ns);
        }
        return ns < 1e6 ? "%.2f us".formatted(ns / 1e3) : "%.2f ms".formatted(ns / 1e6);
    }

    /** Prints a row. Its ratio is that of the two medians. */
    public void add(Measurement result) {
        if (measurements.isEmpty()) {
            out.printf(ROW, "case", "transport", "p50", "p99", "ops/s", "B/op", "ratio", "to p50", "of baseline");
        }
        measurements.add(result);
        out.printf(
                ROW,
                result.name(),
                result.transport(),
                time(result.p50Ns()),
                time(result.p99Ns()),
                "%,.0f".formatted(result.opsPerS()),
                BigDecimal.valueOf(result.bytesPerOp())
                        .round(NEVER_DOWN)
                        .stripTrailingZeros()
                        .toPlainString(),
                result.baselineP50Ns() > 0 ? "%.2fx".formatted(result.p50Ns() / result.baselineP50Ns()) : "-",
                time(result.baselineP50Ns()),
                result.baseline());
        if (result.remark() != null) {
            out.println("  " + result.remark());
        }
    }

    /** An array with an object for each measurement so far. */
    public String toJson() {
        return new GsonBuilder()
                        .setFieldNamingPolicy(FieldNamingPolicy.LOWER_CASE_WITH_UNDERSCORES)
                        .setPrettyPrinting()
                        .create()
                        .toJson(measurements)
                + "\n";
    }
}
