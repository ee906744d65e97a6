package dev.interlock.engine.deadlock;

import static dev.interlock.api.LockMode.EXCLUSIVE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.interlock.api.LockMode;
import dev.interlock.engine.codec.Kind;
import dev.interlock.engine.codec.MessageDecoder;
import dev.interlock.engine.locks.Modes;
import dev.interlock.engine.messaging.Draft;
import dev.interlock.engine.spi.Channel;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CycleFinderTest {
    private static final int SESSIONS = 7;
    private static final int RESOURCES = 4;
    private static final int NO_MODE = 0;

    private final CycleFinder finder = new CycleFinder();
    private final Snapshot snapshot = new Snapshot(1, 1);
    private final Draft draft = new Draft();

    @Test
    void followsACycleOfAnyLength() {
        int length = 100_000;
        for (int session = 0; session < length; session++) {
            add(session, session, Modes.bit(EXCLUSIVE.number()), NO_MODE);
            add(session, (session + 1) % length, 0, EXCLUSIVE.number());
        }
        List<Cycle> cycles = finder.find(snapshot);
        assertThat(cycles).hasSize(1);
        assertThat(cycles.getFirst().waits()).hasSize(length);
        assertThat(cycles.getFirst().waits().getFirst().session).isEqualTo(length - 1);
    }

    @Test
    void findsNothingInALongQueue() {
        for (int session = 0; session < 100_000; session++) {
            add(0, session, 0, EXCLUSIVE.number());
        }
        assertThat(finder.find(snapshot)).isEmpty();
    }

    /** The model has every edge, and no junctions. */
    @Test
    void agreesWithTheTransitiveClosureAndLeavesNoCycleAfterReordering() {
        int hard = 0;
        int soft = 0;
        for (int seed = 0; seed < 20_000; seed++) {
            Model model = new Model(new SplittableRandom(seed));
            List<Cycle> cycles = model.find();
            boolean[][] reachesHard = model.closure(false);
            assertThat(cycles.isEmpty()).as("seed %d", seed).isEqualTo(!hasCycle(model.closure(true)));
            assertThat(cycles.stream().anyMatch(Cycle::isHard))
                    .as("seed %d", seed)
                    .isEqualTo(hasCycle(reachesHard));
            for (Cycle cycle : cycles) {
                for (int step = 0; step < cycle.waits().size(); step++) {
                    int waiter = (int) cycle.waits().get(step).session;
                    assertThat(model.waitsFor(waiter, (int) cycle.blockerOf(step).session, !cycle.isHard()))
                            .as("seed %d", seed)
                            .isTrue();
                    assertThat(cycle.waits().getFirst().session).isGreaterThanOrEqualTo(waiter);
                }
            }
            cycles.forEach(cycle -> cycle.queues().forEach(model::reorder));
            if (hasCycle(reachesHard)) {
                hard++;
            } else if (!cycles.isEmpty()) {
                soft++;
                assertThat(hasCycle(model.closure(true))).as("seed %d", seed).isFalse();
            }
        }
        assertThat(List.of(hard, soft)).allMatch(count -> count > 500);
    }

    private static boolean hasCycle(boolean[][] reaches) {
        return IntStream.range(0, SESSIONS).anyMatch(session -> reaches[session][session]);
    }

    /** A session's number is also its transaction's start. */
    private void add(int resource, int session, int heldModes, int wantedMode) {
        draft.begin(Kind.CLAIM, resource, 0)
                .session(session)
                .stamp(session)
                .modes((short) heldModes)
                .mode((byte) wantedMode);
        snapshot.add(0, 0, new MessageDecoder().wrap(draft.buffer(), 0, Channel.MESSAGE_BYTES, 0));
    }

    private final class Model {
        final int[][] held = new int[RESOURCES][SESSIONS];
        final int[] awaited = new int[SESSIONS];
        final int[] wanted = new int[SESSIONS];
        final int[] place = new int[SESSIONS];

        Model(SplittableRandom random) {
            for (int session = 0; session < SESSIONS; session++) {
                held[random.nextInt(RESOURCES)][session] = Modes.bit(1 + random.nextInt(5));
                awaited[session] = random.nextInt(RESOURCES);
                wanted[session] = 1 + random.nextInt(LockMode.values().length);
                place[session] = random.nextInt(1000) * SESSIONS + session;
            }
        }

        List<Cycle> find() {
            snapshot.clear();
            List<Integer> sessions =
                    new ArrayList<>(IntStream.range(0, SESSIONS).boxed().toList());
            sessions.sort(Comparator.comparingInt(session -> place[session]));
            for (int resource = 0; resource < RESOURCES; resource++) {
                for (int session : sessions) {
                    int mode = awaited[session] == resource ? wanted[session] : NO_MODE;
                    add(resource, session, held[resource][session], mode);
                }
            }
            return finder.find(snapshot);
        }

        void reorder(List<Claim> queue) {
            for (int i = 0; i < queue.size(); i++) {
                place[(int) queue.get(i).session] = i;
            }
        }

        boolean waitsFor(int waiter, int other, boolean softToo) {
            boolean ahead = softToo && awaited[other] == awaited[waiter] && place[other] < place[waiter];
            int inTheWay = held[awaited[waiter]][other] | (ahead ? Modes.bit(wanted[other]) : 0);
            return waiter != other && Modes.blocks(inTheWay, wanted[waiter]);
        }

        boolean[][] closure(boolean softToo) {
            boolean[][] reaches = new boolean[SESSIONS][SESSIONS];
            for (int round = 0; round < SESSIONS; round++) {
                for (int pair = 0; pair < SESSIONS * SESSIONS; pair++) {
                    int from = pair / SESSIONS;
                    int via = pair % SESSIONS;
                    if (waitsFor(from, via, softToo)) {
                        for (int to = 0; to < SESSIONS; to++) {
                            reaches[from][to] |= to == via || reaches[via][to];
                        }
                    }
                }
            }
            return reaches;
        }
    }
}
