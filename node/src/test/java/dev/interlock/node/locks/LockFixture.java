package dev.interlock.node.locks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.interlock.api.Counter;
import dev.interlock.api.LockMode;
import dev.interlock.api.Node;
import dev.interlock.api.Resource;
import dev.interlock.api.Session;
import dev.interlock.node.Config;
import dev.interlock.node.TestCluster;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Real nodes with ids from 1, and threads that wait on them. */
abstract class LockFixture {
    static final Resource ORDERS = Resource.relation(1, 100);
    static final Resource ITEMS = Resource.relation(1, 200);

    @RegisterExtension
    final TestCluster cluster = new TestCluster();

    private List<Node> nodes = List.of();

    /** A call on a thread of its own. */
    record Call<T>(Thread thread, Future<T> future) {
        static <T> Call<T> start(Thread.Builder threads, Callable<T> work) {
            FutureTask<T> task = new FutureTask<>(work);
            return new Call<>(threads.start(task), task);
        }

        T result() throws ExecutionException, InterruptedException {
            return future.get();
        }

        Throwable failure() {
            return TestCluster.failureOf(future);
        }
    }

    void start(int count) throws Exception {
        start(count, settings -> settings);
    }

    void start(int count, UnaryOperator<Config.Builder> settings) throws Exception {
        nodes = cluster.startAll(settings, IntStream.rangeClosed(1, count).toArray());
    }

    Node node(int id) {
        return nodes.get(id - 1);
    }

    Session session(int nodeId) {
        return node(nodeId).openSession();
    }

    Resource masteredBy(int nodeId) {
        return LongStream.iterate(1, key -> key + 1)
                .mapToObj(Resource::advisory)
                .filter(resource -> node(1).masterOf(resource) == nodeId)
                .findFirst()
                .orElseThrow();
    }

    long count(Counter counter) {
        return nodes.stream().mapToLong(node -> node.count(counter)).sum();
    }

    /** Waits until no message is on its way, and no deadlock check is due. */
    void settle() throws Exception {
        TestCluster.await("the cluster settle", () -> {
            long received = count(Counter.MESSAGES_RECEIVED);
            return nodes.stream().allMatch(Node::isIdle) && count(Counter.MESSAGES_SENT) == received;
        });
    }

    static <T> Call<T> call(Callable<T> work) {
        return Call.start(Thread.ofPlatform().daemon(), work);
    }

    static Callable<Boolean> doing(Runnable work) {
        return () -> {
            work.run();
            return true;
        };
    }

    Call<Boolean> waiting(Session session, Resource resource, LockMode mode) throws Exception {
        return waiting(doing(() -> session.lock(resource, mode)));
    }

    <T> Call<T> waiting(Callable<T> work) throws Exception {
        return waiting(Thread.ofPlatform().daemon(), work);
    }

    /** Starts a call, and returns once it is in a lock's queue. */
    <T> Call<T> waiting(Thread.Builder threads, Callable<T> work) throws Exception {
        long waits = count(Counter.LOCK_WAITS);
        Call<T> call = Call.start(threads, work);
        TestCluster.await(
                "the call wait",
                () -> count(Counter.LOCK_WAITS) > waits || call.future().isDone());
        return call;
    }

    void assertStillWaiting(Call<?> call) throws Exception {
        settle();
        assertThat(call.future()).isNotDone();
    }

    /** Whether a new session on a node could have the lock now. */
    boolean isAvailable(int nodeId, Resource resource, LockMode mode) {
        try (Session session = session(nodeId)) {
            return session.tryLock(resource, mode);
        }
    }

    void assertFree(Resource resource) {
        for (Node node : nodes) {
            assertThat(isAvailable(node.id(), resource, LockMode.ACCESS_EXCLUSIVE))
                    .as("%s is free for node %d", resource, node.id())
                    .isTrue();
        }
    }
}
