package dev.interlock.bench.cluster;

import java.util.concurrent.BlockingQueue;

/** A node process's link to the {@link LocalCluster} that started it. Values travel as JSON. */
public final class Parent {
    private final BlockingQueue<String> input;

    Parent(BlockingQueue<String> input) {
        this.input = input;
    }

    /** Sends a value to {@link LocalCluster#receive}. */
    public void send(Object value) {
        System.out.println(Line.MESSAGE.format(value));
    }

    /** Waits for the next value from {@link LocalCluster#broadcast}. */
    public <T> T receive(Class<T> type) throws InterruptedException {
        return Line.JSON.fromJson(input.take(), type);
    }
}
