package dev.interlock.testkit.simulation;

import static dev.interlock.api.LockMode.EXCLUSIVE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.interlock.api.NodeStoppedException;
import dev.interlock.api.Resource;
import dev.interlock.engine.codec.Kind;
import dev.interlock.engine.codec.MessageEncoder;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Nodes 1, 2 and 3 have the indexes 0, 1 and 2. The first runs the deadlock detector. */
class BadPeerTest extends Script {
    private static final int NODE_SHIFT = 56;
    private static final int LAST_SLOT = (1 << 20) - 1;

    /** A message about the resource, or the block, that a node masters. */
    record Forgery(String fault, int from, int to, int master, Kind kind, Consumer<MessageEncoder> fields) {
        @Override
        public String toString() {
            return kind + " " + fault;
        }
    }

    static Stream<Forgery> forgeries() {
        Consumer<MessageEncoder> none = _ -> {};
        return Stream.of(
                new Forgery("of no known kind", 2, 1, 1, Kind.NULL_VAL, none),
                new Forgery("is a command", 2, 1, 1, Kind.UNLOCK, none),
                new Forgery(
                        "for mode 9",
                        2,
                        1,
                        1,
                        Kind.ACQUIRE,
                        m -> m.session(sessionOf(2)).mode((byte) 9)),
                new Forgery("to another master", 2, 1, 0, Kind.ACQUIRE, m -> m.session(sessionOf(2))),
                new Forgery("for another's session", 2, 1, 1, Kind.ACQUIRE, m -> m.session(sessionOf(0))),
                new Forgery("for another's session", 2, 1, 1, Kind.RELEASE, m -> m.session(sessionOf(0))),
                new Forgery("from no delegate", 2, 1, 1, Kind.ADOPT, m -> m.session(sessionOf(2))),
                new Forgery("from no delegate", 2, 1, 1, Kind.HAND_BACK, none),
                new Forgery(
                        "from no master",
                        2,
                        1,
                        0,
                        Kind.GRANT,
                        m -> m.session(sessionOf(1)).request(1)),
                new Forgery(
                        "from no master",
                        2,
                        1,
                        0,
                        Kind.REFUSE,
                        m -> m.session(sessionOf(1)).request(1)),
                new Forgery("from no master", 2, 1, 0, Kind.DELEGATE, m -> m.modes((short) 0xFF)),
                new Forgery("to the master", 2, 0, 0, Kind.RECALL, none),
                new Forgery("for another's session", 2, 0, 0, Kind.BAST, m -> m.session(sessionOf(1))),
                new Forgery("from no detector", 2, 1, 1, Kind.COLLECT, none),
                new Forgery(
                        "from no detector",
                        2,
                        1,
                        0,
                        Kind.ABORT,
                        m -> m.session(sessionOf(1)).request(1)),
                new Forgery("from no detector", 2, 0, 0, Kind.PROMOTE, none),
                new Forgery("of no slot", 0, 1, 1, Kind.CONFIRM, m -> m.session(sessionOf(1) | LAST_SLOT)),
                new Forgery("of no node", 0, 1, 1, Kind.CYCLE_STEP, m -> m.session(sessionOf(9))),
                new Forgery("to no detector", 2, 1, 1, Kind.SUSPECT, none),
                new Forgery("unasked", 2, 0, 0, Kind.CLAIM, none),
                new Forgery("unasked", 2, 0, 0, Kind.COLLECTED, none),
                new Forgery("unasked", 2, 0, 0, Kind.DENIED, m -> m.frame(-1)),
                new Forgery("for access 3", 2, 1, 1, Kind.FETCH, m -> m.mode((byte) 3)),
                new Forgery("to another master", 2, 1, 0, Kind.FETCH, none),
                new Forgery("into no frame", 2, 1, 1, Kind.FETCH, m -> m.frame(-1)),
                new Forgery("from no master", 2, 1, 0, Kind.REVOKE, none),
                new Forgery("for no node", 0, 1, 0, Kind.REVOKE, m -> m.node((byte) 9)),
                new Forgery("for the holder itself", 0, 1, 0, Kind.REVOKE, m -> m.node((byte) 1)),
                new Forgery("of no copy", 0, 2, 0, Kind.REVOKE, none),
                new Forgery("unasked", 0, 1, 0, Kind.REPLY, none),
                new Forgery("unasked", 0, 1, 0, Kind.MISSING, none),
                new Forgery("of no transfer", 2, 1, 1, Kind.DONE, none),
                new Forgery("to another master", 2, 1, 0, Kind.EVICT, none),
                new Forgery("unasked", 0, 1, 0, Kind.DROP, none),
                new Forgery("unasked", 0, 1, 0, Kind.KEEP, none));
    }

    /** The second node's first session waits for the first node's resource, and the second node holds every block. */
    @BeforeEach
    void startCluster() {
        start(Shape.of(NODES));
        granted(on(0).lock(resourceOf(0), EXCLUSIVE));
        waiting(on(1).lock(resourceOf(0), EXCLUSIVE));
        create(1, blockOf(0, 0), 1);
        create(1, blockOf(1, 0), 1);
    }

    @ParameterizedTest
    @MethodSource("forgeries")
    void aBadMessageStopsTheNodeAndNamesThePeer(Forgery forgery) {
        boolean isAboutBlock = forgery.kind().value() >= Kind.FETCH.value();
        Resource resource = resourceOf(forgery.master());
        cluster.link(forgery.from(), forgery.to())
                .forge(message -> forgery.fields()
                        .accept(message.kind(forgery.kind())
                                .mode((byte) 1)
                                .high(isAboutBlock ? Actor.FILE : resource.high())
                                .low(isAboutBlock ? blockOf(forgery.master(), 0) : resource.low())));

        assertThatThrownBy(cluster::settle)
                .isInstanceOf(NodeStoppedException.class)
                .hasMessageStartingWith("node %d has stopped: lost node %d: it ", forgery.to() + 1, forgery.from() + 1);
    }

    @Test
    void aPeerThatClosesFailsTheCallsThatWait() {
        Actor waiter = waiting(on(2).lock(resourceOf(0), EXCLUSIVE));
        cluster.node(0).close();
        for (int stops = 0; stops < NODES; stops++) {
            assertThatThrownBy(cluster::settle).isInstanceOf(NodeStoppedException.class);
        }
        assertThat(waiter.failure).hasMessage("node 3 has stopped: lost node 1: it closed the connection");
    }

    /** The first session that a node opens. */
    private static long sessionOf(int node) {
        return ((long) node << NODE_SHIFT) | (LAST_SLOT + 1);
    }
}
