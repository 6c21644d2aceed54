package io.elysion.realtime.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.elysion.realtime.command.document.BoardPolicy;
import io.elysion.realtime.command.document.DocumentType;
import io.elysion.realtime.command.elysion.ElysionBoards;
import io.elysion.realtime.projection.store.StoredDocument;
import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.board.SaveTiming;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** The base of tests that step a {@link World} by hand. No real time passes in them, and the judge watches each. */
abstract class Stepped {
    World world;
    BoardId board;

    /** Elysion's boards with the default settings. */
    DocumentType type() {
        return new ElysionBoards(new BoardPolicy(
                new SaveTiming(Duration.ofSeconds(2), Duration.ofSeconds(10)),
                Duration.ofSeconds(30),
                8 << 20,
                64 << 20,
                1 << 20));
    }

    @BeforeEach
    void createWorld() {
        world = new World(1, type());
        board = world.board("board");
    }

    @AfterEach
    void noPromiseWasBroken() {
        try (World ended = world) {
            assertThat(ended.judge.violations).isEmpty();
        }
    }

    /** A node with both roles, once it is ready. */
    SimulatedNode startNode(String name) {
        SimulatedNode node = world.startNode(name, true, true);
        until(node::takesClients);
        return node;
    }

    /** A client of the board, once it is synced. */
    Client join(String name, SimulatedNode node) {
        Client client = world.addClient(name, board, true);
        client.connect(node);
        until(client::isSynced);
        return client;
    }

    /** Begins a fault on the board or the node, as its scope says. It ends by itself. */
    void inject(Fault fault, SimulatedNode node, Duration lasting) {
        new FaultInjector(world, List.of(board)).inject(fault, board, node, lasting);
    }

    /** Runs the action now, and again at each interval while the condition holds. */
    void repeat(Duration interval, BooleanSupplier goesOn, Runnable action) {
        if (goesOn.getAsBoolean()) {
            action.run();
            world.loop.after(interval, () -> repeat(interval, goesOn, action));
        }
    }

    /** Steps until every client is synced, has exactly the stored edits and shows "saved". */
    void converge() {
        until(() -> world.judge.disagreement().isEmpty());
    }

    Set<Integer> stored() {
        return stored(board);
    }

    Set<Integer> stored(BoardId board) {
        StoredDocument document = world.store.documents.get(board);
        return document == null ? Set.of() : Markers.in(document.state());
    }

    void pass(Duration time) {
        world.loop.runFor(time);
    }

    /** Returns how long it took. */
    Duration until(BooleanSupplier condition) {
        long began = world.loop.nanos();
        assertThat(world.loop.runUntil(condition, Duration.ofMinutes(5)))
                .as(() -> "It never happened:\n" + String.join("\n", world.trace.lines()))
                .isTrue();
        return Duration.ofNanos(world.loop.nanos() - began);
    }
}
