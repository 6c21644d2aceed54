package io.elysion.realtime.simulation;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import io.elysion.realtime.shared.board.BoardId;
import org.junit.jupiter.api.Test;

class LongOutageTest extends Stepped {

    /** A minute is long enough for every lease, claim and heartbeat to expire. */
    @Test
    void editingAndSavingGoOnWhileRedisIsFrozenForAMinuteAndTheBoardConverges() {
        SimulatedNode a = startNode("a");
        SimulatedNode b = startNode("b");
        Client ann = join("ann", a);
        Client nearAnn = join("near ann", a);
        Client bob = join("bob", b);
        Client nearBob = join("near bob", b);
        int before = ann.edit();
        until(() -> bob.edits().contains(before));

        inject(Fault.REDIS_FROZEN, a, ofMinutes(1));
        int onA = ann.edit();
        int onB = bob.edit();
        pass(ofSeconds(59));

        assertThat(nearAnn.edits()).contains(onA);
        assertThat(nearBob.edits()).contains(onB);
        assertThat(stored()).contains(onA, onB);
        assertThat(degradedBoards(b)).isOne();

        int lastOnA = ann.edit();
        int lastOnB = bob.edit();
        until(() -> ann.edits().contains(lastOnB) && bob.edits().contains(lastOnA));
        until(() -> degradedBoards(a) + degradedBoards(b) == 0);
        int after = bob.edit();
        join("late", a);
        converge();
        assertThat(stored()).containsExactly(before, onA, onB, lastOnA, lastOnB, after);
    }

    @Test
    void aStopWithRedisAndTheStoreBothDownEndsAtItsDeadlineAndLeavesTheStateInAFile() {
        SimulatedNode node = startNode("node");
        Client ann = join("ann", node);
        BoardId storable = world.board("storable");
        Client bob = world.addClient("bob", storable, true);
        bob.connect(node);
        until(bob::isSynced);
        int unstored = ann.edit();
        int storedAtLast = bob.edit();
        pass(ofSeconds(1));
        assertThat(world.store.documents).isEmpty();

        inject(Fault.NODE_STOPPED_WITHOUT_REDIS_AND_STORE, node, ofMinutes(10));

        assertThat(until(() -> node.run == null)).isBetween(ofSeconds(15), ofSeconds(20));
        assertThat(ann.lastCloseCode).isEqualTo(1012);
        assertThat(stored(storable)).containsExactly(storedAtLast);
        assertThat(world.rescuedEdits()).containsExactly(unstored);
        assertThat(world.rescueFolder.toFile().list()).singleElement(STRING).startsWith("elysion-parked-yjs%2Fboard-");
    }

    private static int degradedBoards(SimulatedNode node) {
        return (int)
                node.run.metrics.get("elysion.realtime.degraded.boards").gauge().value();
    }
}
