package io.elysion.realtime.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.elysion.realtime.command.document.BoardHandle;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class BoardFailureTest extends Stepped {

    @Test
    void aSaveWaitsForTheEditsThatAFailedBoardHandsOver() {
        SimulatedNode node = startNode("node");
        Client ann = join("ann", node);
        BoardHandle handle = node.run.boards.handle(world.type, board.name());
        pass(Duration.ofSeconds(1));
        node.network.slow++;
        // The first edit's append is under way, so the second has not left the node.
        ann.edit();
        pass(Duration.ofMillis(16));
        int unlogged = ann.edit();
        pass(Duration.ofMillis(16));
        node.network.slow--;
        world.store.faultsOf(board).add(SimulatedStore.Fault.SLOW);

        handle.announce("a notice that makes the board's task throw", new byte[0]);
        until(() -> !world.judge.violations.isEmpty());
        world.judge.violations.clear();
        CompletableFuture<Boolean> saved = handle.save(Duration.ofMinutes(1));
        world.store.faultsOf(board).clear();

        until(saved::isDone);
        assertThat(saved).isCompletedWithValue(true);
        assertThat(stored()).contains(unlogged);
    }

    @Test
    void theHeartbeatGoesOnAfterAnUnexpectedException() {
        SimulatedNode node = startNode("node");
        List<Instant> heartbeats = new ArrayList<>();

        node.run.fleet.reportWith(() -> {
            heartbeats.add(world.loop.instant());
            throw new IllegalStateException("A report that fails");
        });

        until(() -> heartbeats.size() == 3);
        assertThat(world.judge.violations)
                .isNotEmpty()
                .allMatch(violation -> violation.what().contains("A report that fails"));
        world.judge.violations.clear();
    }

    @Test
    void theProjectorsGoOnAfterAnUnexpectedException() {
        Client ann = join("ann", startNode("node"));
        world.redis.scriptFailure = new IllegalStateException("A reply that cannot be read");
        until(() -> world.judge.violations.stream()
                .anyMatch(violation -> violation.what().contains("cannot be read")));
        pass(Duration.ofSeconds(3));
        world.redis.scriptFailure = null;
        world.judge.violations.clear();

        int edit = ann.edit();

        until(() -> stored().contains(edit));
    }

    @Test
    void aClientThatNeverFillsItsGapIsClosed() {
        SimulatedNode node = startNode("node");
        Client ann = join("ann", node);
        pass(Duration.ofSeconds(1));
        ann.answersSyncRequests = false;
        Client.Connection socket = ann.connection;
        ann.connection = null;
        ann.edit();
        ann.connection = socket;
        world.judge.generalFault();

        ann.edit();

        assertThat(until(() -> ann.lastCloseCode == 1013)).isBetween(Duration.ofSeconds(60), Duration.ofSeconds(61));
    }

    @Test
    void aJoinerIsSyncedOnlyOnceItsNodeWouldHearANotice() {
        SimulatedNode node = startNode("node");
        node.network.subscribeDelay = Duration.ofSeconds(1);
        Client ann = world.addClient("ann", board, true);

        ann.connect(node);

        assertThat(until(ann::isSynced)).isGreaterThan(Duration.ofSeconds(1));
    }
}
