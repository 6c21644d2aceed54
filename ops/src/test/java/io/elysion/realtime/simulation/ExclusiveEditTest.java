package io.elysion.realtime.simulation;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.elysion.realtime.command.session.Outcome;
import io.elysion.realtime.shared.board.Author;
import io.elysion.realtime.shared.crdt.Draft;
import io.elysion.realtime.shared.crdt.content.Value;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Without the log, only a read of the store just before an exclusive edit shows what other nodes have done. */
class ExclusiveEditTest extends Stepped {
    private SimulatedNode node;
    private SimulatedNode other;
    private Client bob;
    private Set<Integer> seenByEditor;
    private Set<Integer> storedAtEdit;

    @BeforeEach
    void openTheBoardOnTwoNodes() {
        node = startNode("node");
        other = startNode("other");
        join("ann", node);
        bob = join("bob", other);
    }

    @Test
    void aDegradedBoardMakesTheEditRightAfterItHasReadTheStore() {
        inject(Fault.REDIS_DOWN, node, ofMinutes(5));
        // Several rounds, so that the call falls at different points of the pause between two tries of Redis.
        for (int round = 0; round < 5; round++) {
            editOnOtherNodeUntilJustBeforeItsSave();

            until(editExclusively("key " + round)::isDone);

            assertThat(seenByEditor).containsAll(storedAtEdit);
        }
    }

    @Test
    void aBoardThatLosesItsLogBeforeTheEditReadsTheStoreAgain() {
        inject(Fault.NODE_CUT_FROM_REDIS, other, ofMinutes(5));
        int edit = editOnOtherNodeUntilJustBeforeItsSave();
        world.store.nextCallDelay = ofMillis(100);

        CompletableFuture<Outcome> made = editExclusively("key");
        pass(ofMillis(50));
        inject(Fault.NODE_CUT_FROM_REDIS, node, ofMinutes(5));
        until(made::isDone);

        assertThat(made).isCompletedWithValue(new Outcome.Applied());
        assertThat(seenByEditor).contains(edit);
    }

    private int editOnOtherNodeUntilJustBeforeItsSave() {
        int earlier = bob.edit();
        until(() -> stored().contains(earlier));
        pass(ofMillis(100));
        int edit = bob.edit();
        pass(ofMillis(1700));
        assertThat(stored()).doesNotContain(edit);
        return edit;
    }

    private CompletableFuture<Outcome> editExclusively(String key) {
        return node.run.boards.handle(world.type, board.name()).editExclusively(Author.SERVER, view -> {
            seenByEditor = Markers.in(view.replica().state().bytes());
            storedAtEdit = stored();
            return view.replica().prepare(new Draft().set("files", key, Value.of(true)));
        });
    }
}
