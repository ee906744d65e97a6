package dev.interlock.bench.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.interlock.api.NodeStoppedException;
import dev.interlock.engine.spi.BrokenChannelException;
import java.io.BufferedReader;
import java.io.File;
import java.io.InputStreamReader;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.logging.Handler;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import org.agrona.IoUtil;

/** A node process. It lives until its standard input ends, which it does however the parent goes. */
final class NodeMain {
    private NodeMain() {}

    /** Takes the name of a {@link NodeProgram}, and a {@link Placement}. */
    public static void main(String[] arguments) throws ReflectiveOperationException, InterruptedException {
        Thread.setDefaultUncaughtExceptionHandler((_, failure) -> report(failure));
        Placement placement = Line.JSON.fromJson(arguments[1], Placement.class);
        BlockingQueue<String> input = new LinkedBlockingQueue<>();
        Thread.ofPlatform().name("parent").start(() -> followParent(input, placement));
        LogManager.getLogManager().reset();
        Logger.getLogger("").addHandler(new LogToParent());

        Class.forName(arguments[0])
                .asSubclass(NodeProgram.class)
                .getConstructor()
                .newInstance()
                .run(placement, new Parent(input));
    }

    private static void followParent(BlockingQueue<String> input, Placement placement) {
        new BufferedReader(new InputStreamReader(System.in, UTF_8)).lines().forEach(input::add);
        // A parent that was killed couldn't.
        IoUtil.delete(new File(placement.directory()), true);
        System.exit(0);
    }

    private static void report(Throwable failure) {
        if (Boolean.getBoolean("interlock.trace")) {
            failure.printStackTrace();
        }
        boolean echo = failure instanceof NodeStoppedException || failure instanceof BrokenChannelException;
        Line kind = echo ? Line.STOPPED : Line.FAILURE;
        String message = failure instanceof Error ? null : failure.getMessage();
        System.out.println(kind.format(Objects.requireNonNullElse(message, failure.toString())));
    }

    private static final class LogToParent extends Handler {
        @Override
        public void publish(LogRecord entry) {
            System.out.println(Line.LOG.format(new SimpleFormatter().formatMessage(entry)));
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
    }
}
