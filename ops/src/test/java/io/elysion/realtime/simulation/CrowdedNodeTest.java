package io.elysion.realtime.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.elysion.realtime.projection.store.StoredDocument;
import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.crdt.Draft;
import io.elysion.realtime.shared.crdt.Replica;
import io.elysion.realtime.shared.crdt.Update;
import io.elysion.realtime.shared.crdt.content.Value;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Boards that share a node's memory. */
class CrowdedNodeTest extends Stepped {
    private static final int TRY_AGAIN_LATER = 1013;
    private static final long BUDGET_OF_512_MIB = 198 << 20;

    /** Has room for a few boards of {@link #LARGE_BYTES}. */
    private static final long SMALL_BUDGET = 4 << 20;

    private static final int LARGE_BYTES = 300_000;

    /** All sizes are a tenth of those on a node of 512 MiB, since the judge reads every byte. */
    @Test
    void tenSmallBoardsAreServedAndSavedBesideOneThatIsDragged() {
        world.memoryBudget = BUDGET_OF_512_MIB / 10;
        SimulatedNode node = startNode("node");
        List<Client> others = joinAll(storedBoards("small", 10, 20_000), node);
        Client dragger = join("dragger", node);
        dragger.overwrites = 10_000;

        do {
            editAndSave(Stream.concat(Stream.of(dragger), others.stream()).toList());
        } while (world.store.documents.get(board).state().length < 340_000);

        assertThat(world.clients).allMatch(client -> client.lastCloseCode == 0);
    }

    @Test
    void refusedBoardsThatRetryReadNothingAndHoldUpNoOther() {
        world.memoryBudget = SMALL_BUDGET;
        SimulatedNode node = startNode("node");
        Client bystander = join("bystander", node);
        List<Client> served = fill(node);
        long loadedBytes = world.store.loadedBytes;
        List<Client> refused = connectAll(storedBoards("refused", 49, LARGE_BYTES), node);
        until(() -> refused.stream().allMatch(client -> client.lastCloseCode == TRY_AGAIN_LATER));
        int loadCalls = world.store.loadCalls;

        repeat(Duration.ofSeconds(1), () -> true, () -> refused.forEach(client -> client.connect(node)));
        pass(Duration.ofSeconds(3));

        assertThat(world.store.loadCalls).isEqualTo(loadCalls);
        assertThat(world.store.loadedBytes).isEqualTo(loadedBytes);
        assertThat(editAndSave(List.of(bystander))).isLessThan(Duration.ofSeconds(3));
        Client newcomer = connectAll(storedBoards("small", 1, 5000), node).getFirst();
        assertThat(until(newcomer::isSynced)).isLessThan(Duration.ofSeconds(1));
        assertThat(served).allMatch(Client::isSynced);

        served.forEach(Client::disconnect);
        assertThat(until(() -> refused.stream().anyMatch(Client::isSynced))).isLessThan(Duration.ofSeconds(3));
    }

    @Test
    void twoSlowSavesDelayNeitherTheJoinNorTheSaveOfAThirdBoard() {
        world.memoryBudget = BUDGET_OF_512_MIB;
        SimulatedNode node = startNode("node");
        List<BoardId> slow = storedBoards("slow", 2, 4_000_000);
        slow.forEach(each -> world.store.saveTimes.put(each, Duration.ofSeconds(9)));
        joinAll(slow, node).forEach(Client::edit);
        pass(Duration.ofSeconds(3));

        Client third = connectAll(storedBoards("third", 1, 4_000_000), node).getFirst();

        assertThat(until(third::isSynced)).isLessThan(Duration.ofSeconds(1));
        editAndSave(List.of(third));
        assertThat(slow).allMatch(each -> versionOf(each) == 1);
        until(() -> slow.stream().allMatch(each -> versionOf(each) == 2));
    }

    @Test
    void theLargestBoardGivesWayToSmallOnesAndLosesNoEdit() {
        world.memoryBudget = SMALL_BUDGET;
        SimulatedNode node = startNode("node");
        Client largest =
                joinAll(storedBoards("largest", 1, LARGE_BYTES + 50_000), node).getFirst();
        List<Client> large = fill(node);
        int edit = largest.edit();

        List<Client> small = new ArrayList<>();
        while (largest.isSynced()) {
            small.addAll(joinAll(storedBoards("small " + small.size(), 1, 20_000), node));
        }

        assertThat(largest.lastCloseCode).isEqualTo(TRY_AGAIN_LATER);
        until(() -> versionOf(largest.board) > 1);
        assertThat(stored(largest.board)).contains(edit);
        editAndSave(small);
        editAndSave(large);
    }

    @Test
    void aFullNodeWithoutRedisSavesEveryBoardAndKeepsNothingOnceTheyAreLeft() {
        world.memoryBudget = SMALL_BUDGET;
        SimulatedNode node = startNode("node");
        List<Client> large = fill(node);
        inject(Fault.REDIS_FROZEN, node, Duration.ofSeconds(30));

        assertThat(editAndSave(large)).isLessThan(Duration.ofSeconds(20));

        large.forEach(Client::disconnect);
        until(() -> node.run.metrics.get("elysion.realtime.memory.used").gauge().value() == 0);
    }

    /** Opens large boards until one is refused. */
    private List<Client> fill(SimulatedNode node) {
        List<Client> served = new ArrayList<>();
        while (true) {
            Client next = connectAll(storedBoards("large " + served.size(), 1, LARGE_BYTES), node)
                    .getFirst();
            until(() -> next.isSynced() || next.lastCloseCode == TRY_AGAIN_LATER);
            if (!next.isSynced()) {
                assertThat(served).hasSizeBetween(3, 9);
                return served;
            }
            served.add(next);
        }
    }

    private Duration editAndSave(List<Client> clients) {
        Map<BoardId, Integer> edits = clients.stream().collect(Collectors.toMap(client -> client.board, Client::edit));
        Map<BoardId, Long> before = edits.keySet().stream().collect(Collectors.toMap(each -> each, this::versionOf));
        Duration took = until(() -> before.keySet().stream().allMatch(each -> versionOf(each) > before.get(each)));
        edits.forEach((each, edit) -> assertThat(stored(each)).contains(edit));
        return took;
    }

    private long versionOf(BoardId each) {
        StoredDocument document = world.store.documents.get(each);
        return document == null ? StoredDocument.NO_VERSION : document.version();
    }

    private List<Client> joinAll(List<BoardId> boards, SimulatedNode node) {
        List<Client> clients = connectAll(boards, node);
        until(() -> clients.stream().allMatch(client -> client.isSynced() || client.lastCloseCode != 0));
        pass(Duration.ofMillis(100));
        assertThat(clients).allMatch(Client::isSynced);
        return clients;
    }

    private List<Client> connectAll(List<BoardId> boards, SimulatedNode node) {
        List<Client> clients = boards.stream()
                .map(each -> world.addClient(each.name(), each, true))
                .toList();
        clients.forEach(client -> client.connect(node));
        return clients;
    }

    private List<BoardId> storedBoards(String name, int count, int bytes) {
        List<BoardId> boards = IntStream.range(0, count)
                .mapToObj(n -> world.board(name + "/" + n))
                .toList();
        try (Replica empty = new Replica()) {
            Update state = empty.prepare(new Draft().set("files", "image", Value.of("x".repeat(bytes))));
            boards.forEach(each -> world.store.documents.put(each, new StoredDocument(state.bytes(), 1)));
        }
        return boards;
    }
}
