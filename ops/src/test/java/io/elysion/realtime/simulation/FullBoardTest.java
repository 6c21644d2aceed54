package io.elysion.realtime.simulation;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.elysion.realtime.command.document.BoardPolicy;
import io.elysion.realtime.command.document.DocumentType;
import io.elysion.realtime.command.elysion.ElysionBoards;
import io.elysion.realtime.shared.board.Author;
import io.elysion.realtime.shared.board.SaveTiming;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FullBoardTest extends Stepped {
    private static final int LIMIT = 20_000;
    private static final int STALE_COPY = 4409;

    private SimulatedNode saver;
    private SimulatedNode other;
    private Client ann;
    private Client bob;

    /** The threshold for idle boards is beyond the limit. */
    @Override
    DocumentType type() {
        return new ElysionBoards(
                new BoardPolicy(new SaveTiming(ofSeconds(2), ofSeconds(10)), ofSeconds(30), LIMIT, 2 * LIMIT, 1 << 20));
    }

    @BeforeEach
    void meetOnTwoNodes() {
        saver = startNode("saver");
        other = world.startNode("other", true, false);
        until(other::takesClients);
        ann = join("ann", saver);
        bob = join("bob", other);
    }

    @Test
    void aWornBoardIsRebuiltWhilePeopleDrawAndKeepsAllThatTheySaw() {
        fill(20);
        bob.overwrites = 0;
        Set<Integer> seen = new HashSet<>();
        repeat(ofMillis(150), bob::isSynced, () -> {
            seen.addAll(ann.edits());
            bob.edit();
        });

        until(() -> ann.lastCloseCode == STALE_COPY && bob.lastCloseCode == STALE_COPY);

        assertThat(stored()).containsAll(seen);
        assertThat(storedBytes()).isLessThan(LIMIT / 2);
        assertThat(boardsNear("document_size")).isZero();
        requireNothingLostOrParked();
    }

    @Test
    void aBoardThatWouldNotHalveIsCopiedOnceAndNeverPaused() {
        fill(0);
        repeat(ofSeconds(30), bob::isSynced, bob::edit);

        pass(ofMinutes(3));

        assertThat(boardsNear("document_size")).isOne();
        assertThat(boardsNear("unsaved_log")).isZero();
        assertThat(world.redis.log.of(board).compactTries).isOne();
        assertThat(world.judge.counts).doesNotContainKeys("pauses", "rebuilds");
        assertThat(List.of(ann.lastCloseCode, bob.lastCloseCode)).containsOnly(0);
    }

    @Test
    void editsGoOnSoonIfTheProjectorDiesInThePause() {
        fill(20);
        until(() -> world.judge.counts.containsKey("pauses"));
        inject(Fault.NODE_KILLED, saver, ofMinutes(1));
        pass(ofMillis(100));
        Client cy = world.addClient("cy", board, true);
        cy.connect(other);

        int edit = bob.edit();

        assertThat(until(() -> cy.edits().contains(edit))).isBetween(ofSeconds(3), ofSeconds(5));
        assertThat(bob.lastCloseCode).isZero();
    }

    @Test
    void editsGoOnIfTheStoreFailsBeforeTheSealAndTheRebuildFollowsLater() {
        fill(20);
        repeat(ofMillis(500), () -> !world.judge.counts.containsKey("pauses"), bob::edit);
        until(() -> world.judge.counts.containsKey("pauses"));
        inject(Fault.STORE_FAILING, saver, ofSeconds(20));

        int edit = bob.edit();

        assertThat(until(() -> ann.edits().contains(edit))).isLessThan(ofSeconds(1));
        until(() -> bob.lastCloseCode == STALE_COPY);
        assertThat(stored()).contains(edit);
    }

    @ParameterizedTest
    @EnumSource(names = {"NODE_CUT_FROM_REDIS", "REDIS_DOWN", "REDIS_FLUSHED"})
    void aNodeThatLosesTheLogAfterAgreeingKeepsTheLateCopyOutOfTheStore(Fault fault) {
        Client cy = join("cy", other);
        fill(20);
        until(() -> world.redis.log.of(board).seal != null);
        world.store.nextCallDelay = ofSeconds(8);
        until(() -> world.store.nextCallDelay.isZero());
        inject(fault, other, ofSeconds(20));

        int edit = bob.edit();
        until(() -> cy.edits().contains(edit));
        assertThat(world.judge.counts).doesNotContainKey("rebuilds");

        until(() -> bob.lastCloseCode == STALE_COPY);
        assertThat(stored()).contains(edit);
        requireNothingLostOrParked();
    }

    @Test
    void aCopyThatTheStoreRefusedIsOfferedAgainThoughTheBoardIsTheSame() {
        fill(20);
        until(() -> world.redis.log.of(board).seal != null);
        inject(Fault.STORE_REFUSES, saver, ofSeconds(1));

        assertThat(until(() -> bob.lastCloseCode == STALE_COPY)).isBetween(ofSeconds(5), ofSeconds(15));
    }

    @Test
    void aCopyWhoseAnswerWasLostStillEndsThePause() {
        fill(20);
        until(() -> world.redis.log.of(board).seal != null);
        inject(Fault.STORE_LOSES_REPLIES, saver, ofMillis(200));
        bob.edit();

        assertThat(until(() -> bob.lastCloseCode == STALE_COPY)).isLessThan(ofSeconds(1));
        requireNothingLostOrParked();
    }

    @Test
    void aCallThatMeetsThePauseIsMadeOnTheRebuiltBoard() {
        fill(20);
        until(() -> world.redis.log.of(board).seal != null);
        List<String> generations = new ArrayList<>();

        other.run.process.execute(() -> {
            var unused = other.run
                    .boards
                    .handle(world.type, board.name())
                    .read(Author.SERVER, view -> generations.add(view.generation()));
        });

        until(() -> !generations.isEmpty());
        assertThat(generations)
                .containsExactly(world.redis.log.of(board).generation)
                .doesNotContain("");
    }

    private double boardsNear(String limit) {
        return other.run
                .metrics
                .get("elysion.realtime.boards.near.limit")
                .tag("limit", limit)
                .gauge()
                .value();
    }

    /** Takes the board to just over 90% of its limit. */
    private void fill(int overwrites) {
        ann.overwrites = overwrites;
        bob.overwrites = 0;
        while (ann.bytes() < LIMIT * 0.905) {
            ann.edit();
        }
    }

    private int storedBytes() {
        return world.store.documents.get(board).state().length;
    }

    private void requireNothingLostOrParked() {
        world.judge.requireNothingLost(Set.of());
        pass(ofSeconds(5));
        assertThat(world.redis.log.of(board).parked).isEmpty();
    }
}
