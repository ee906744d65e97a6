package dev.interlock.testkit.simulation;

import static dev.interlock.api.LockMode.EXCLUSIVE;
import static dev.interlock.api.LockMode.SHARE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.interlock.api.Counter;
import dev.interlock.api.Resource;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MessageCountTest extends Script {
    private static final int REQUESTER = 0;
    private static final int MASTER = 1;
    private static final int HOLDER = 2;
    private static final int SHARER = 3;

    private List<Message> log;
    private long block;

    @BeforeEach
    void startCluster() {
        start(Shape.of(4));
        log = cluster.log();
        block = blockOf(MASTER, 0);
    }

    @Test
    void aCachedBlockTakesNoMessage() {
        create(REQUESTER, block, 1);
        assertThat(messagesOf(() -> on(REQUESTER).increment(block).read(block))).isEmpty();
    }

    @Test
    void aBlockThatItsMasterHoldsTakesTwo() {
        create(MASTER, block, 1);
        assertThat(messagesOf(() -> on(REQUESTER).increment(block))).containsExactly("FETCH 0>1", "REPLY+block 1>0");
        assertThat(cluster.node(REQUESTER).count(Counter.BLOCK_2_WAY)).isEqualTo(1);
    }

    @Test
    void aBlockThatItsMasterWantsTakesTwo() {
        create(HOLDER, block, 1);
        assertThat(messagesOf(() -> on(MASTER).increment(block))).containsExactly("REVOKE 1>2", "REPLY+block 2>1");
        assertThat(cluster.node(MASTER).count(Counter.BLOCK_2_WAY)).isEqualTo(1);
    }

    @Test
    void aThirdNodesBlockTakesThreeAndTheMasterHearsAfterwards() {
        create(HOLDER, block, 1);
        Actor writer = on(REQUESTER);
        Link toMaster = cluster.link(REQUESTER, MASTER);
        toMaster.hold();
        waiting(writer.increment(block));

        assertThat(messagesOf(toMaster::deliverOne)).containsExactly("FETCH 0>1", "REVOKE 1>2", "REPLY+block 2>0");
        granted(writer);
        assertThat(messagesOf(toMaster::release)).containsExactly("DONE 0>1");
        assertThat(cluster.node(REQUESTER).count(Counter.BLOCK_3_WAY)).isEqualTo(1);
    }

    @Test
    void aDowngradedHolderReadsWithNoMessage() {
        create(HOLDER, block, 1);
        readOn(REQUESTER, block);
        assertThat(messagesOf(() -> assertThat(readOn(HOLDER, block)).isEqualTo(1)))
                .isEmpty();
    }

    @Test
    void anUpgradeMovesNoBytes() {
        create(HOLDER, block, 1);
        readOn(REQUESTER, block);
        assertThat(messagesOf(() -> on(REQUESTER).increment(block)))
                .containsExactly("FETCH 0>1", "REVOKE 1>2", "REPLY 2>0", "DONE 0>1");
    }

    @Test
    void invalidationsGoOutInParallel() {
        create(HOLDER, block, 1);
        readOn(SHARER, block);
        readOn(REQUESTER, block);
        Actor writer = on(REQUESTER);
        cluster.link(HOLDER, REQUESTER).hold();
        cluster.link(SHARER, REQUESTER).hold();

        assertThat(messagesOf(() -> writer.increment(block)))
                .containsExactlyInAnyOrder("FETCH 0>1", "REVOKE 1>2", "REVOKE 1>3");
        cluster.link(HOLDER, REQUESTER).release();
        waiting(writer);
        cluster.link(SHARER, REQUESTER).release();
        granted(writer);
    }

    @Test
    void aCachedLockTakesNoMessage() {
        Resource resource = resourceOf(MASTER);
        Actor first = on(REQUESTER);
        assertThat(messagesOf(() -> first.lock(resource, EXCLUSIVE))).containsExactly("ACQUIRE 0>1", "DELEGATE 1>0");

        assertThat(messagesOf(() -> {
                    first.session.commit();
                    first.lock(resource, EXCLUSIVE).session.commit();
                    granted(on(REQUESTER).lock(resource, SHARE));
                }))
                .isEmpty();
        assertThat(cluster.count(Counter.LOCK_HITS)).isEqualTo(1);
    }

    @Test
    void aNodesOwnResourcesTakeNoMessage() {
        Actor actor = on(REQUESTER);
        assertThat(messagesOf(() -> {
                    granted(actor.lock(resourceOf(MASTER).onThisNodeOnly(), EXCLUSIVE));
                    cluster.transactionId(REQUESTER, actor.session);
                    actor.session.commit();
                }))
                .isEmpty();
    }

    private List<String> messagesOf(Runnable steps) {
        log.clear();
        steps.run();
        cluster.settle();
        return log.stream()
                .map(message ->
                        message.kind() + (message.hasBlock() ? "+block " : " ") + message.from() + ">" + message.to())
                .toList();
    }
}
