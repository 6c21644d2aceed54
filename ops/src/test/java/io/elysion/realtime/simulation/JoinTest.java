package io.elysion.realtime.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

/** What a client is shown when it opens a board that its node has to load. */
class JoinTest extends Stepped {
    @Test
    void aClientThatJoinsDuringALoadIsSyncedWithWhatWasLoggedMeanwhile() {
        Load load = loadWhileSomeoneEdits();
        Client latecomer = world.addClient("latecomer", board, true);
        latecomer.connect(load.node);

        until(latecomer::isSynced);

        assertThat(latecomer.edits()).contains(load.edit);
    }

    @Test
    void theClientThatCausedALoadGetsWhatWasLoggedMeanwhileRightAfterIt() {
        Load load = loadWhileSomeoneEdits();

        until(load.opener::isSynced);

        assertThat(until(() -> load.opener.edits().contains(load.edit))).isLessThan(Duration.ofMillis(100));
    }

    private record Load(SimulatedNode node, Client opener, int edit) {}

    /** The load has read the head and waits for the store, while another node logs an edit. */
    private Load loadWhileSomeoneEdits() {
        SimulatedNode first = startNode("first");
        SimulatedNode second = startNode("second");
        Client writer = join("writer", first);
        Client reader = join("reader", first);
        writer.edit();
        converge();

        int loadCalls = world.store.loadCalls;
        world.store.nextCallDelay = Duration.ofSeconds(1);
        Client opener = world.addClient("opener", board, true);
        opener.connect(second);
        until(() -> world.store.loadCalls > loadCalls);
        int edit = writer.edit();
        until(() -> reader.edits().contains(edit));
        assertThat(opener.isSynced()).isFalse();
        return new Load(second, opener, edit);
    }
}
