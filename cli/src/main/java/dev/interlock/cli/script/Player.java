package dev.interlock.cli.script;

import dev.interlock.api.InterlockException;
import java.io.PrintWriter;

/** Plays scenarios one after another, and writes them out in the format of a recording. */
final class Player {
    private final Cluster cluster;
    private final PrintWriter out;
    private final PrintWriter log;

    /** @param log gets each deadlock's cycle and victim, which a recording leaves out */
    Player(Cluster cluster, PrintWriter out, PrintWriter log) {
        this.cluster = cluster;
        this.out = out;
        this.log = log;
    }

    /** @throws IllegalArgumentException naming the line of a step that can't be carried out */
    void play(Scenario scenario) {
        if (scenario.name() != null) {
            out.println("scenario " + scenario.name());
        }
        Stage stage = new Stage(cluster);
        for (Step step : scenario.steps()) {
            try {
                out.println(step + " => " + stage.play(step));
            } catch (IllegalStateException | InterlockException failure) {
                throw step.place().error("can't play '" + step + "': " + failure.getMessage());
            }
            stage.deadlocks().forEach(deadlock -> log.println(step.place() + ": " + deadlock));
        }
        stage.clear();
        out.println();
    }
}
