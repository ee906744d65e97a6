package dev.interlock.cli;

import dev.interlock.cli.demo.DemoNode;
import java.io.PrintWriter;
import java.io.StringWriter;

/** What came of running the command in this JVM. Its nodes are real processes. */
record Outcome(int status, String out, String err) {
    static Outcome of(String... arguments) {
        return of(DemoNode.class, arguments);
    }

    static Outcome of(Class<? extends DemoNode> demoProgram, String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Main.commandLine(demoProgram)
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(arguments);
        return new Outcome(status, out.toString(), err.toString());
    }
}
