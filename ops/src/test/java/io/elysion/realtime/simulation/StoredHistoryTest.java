package io.elysion.realtime.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.elysion.realtime.projection.segment.Segment;
import io.elysion.realtime.projection.segment.Step;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the SQL store keeps through the failures of Redis and of nodes. {@link HistoryJudge} checks the rest of each run. */
class StoredHistoryTest extends Stepped {
    private SimulatedNode node;
    private Client ann;
    private Client bob;

    @BeforeEach
    void openOnTwoNodes() {
        world.storeInSql();
        node = startNode("first");
        ann = join("ann", node);
        bob = join("bob", startNode("second"));
        ann.edit();
        until(() -> !stored().isEmpty());
        converge();
    }

    @AfterEach
    void historyIsWhole() {
        world.history.check();
    }

    @Test
    void aSaveWithoutRedisKeepsTheUsersOfLoggedAndUnloggedEdits() {
        int logged = bob.edit();
        until(() -> ann.edits().contains(logged));
        world.nodes.getLast().kill();
        bob.disconnect();
        inject(Fault.REDIS_DOWN, node, Duration.ofSeconds(30));
        int unlogged = ann.edit();

        assertThat(until(() -> stored().contains(unlogged))).isLessThan(Duration.ofSeconds(30));
        assertThat(usersInHistory()).containsExactly("ann", "bob", "ann");

        pass(Duration.ofSeconds(40));
        bob.connect(node);
        converge();
        assertThat(usersInHistory()).containsExactly("ann", "bob", "ann");
    }

    @Test
    void anEditThatAClientBringsToASecondNodeWithoutRedisIsInHistoryOnce() {
        inject(Fault.REDIS_DOWN, node, Duration.ofSeconds(60));
        int resent = ann.edit();
        until(() -> stored().contains(resent));
        ann.disconnect();
        int offline = ann.edit();

        ann.connect(world.nodes.getLast());
        until(() -> stored().contains(offline));

        assertThat(Markers.in(history().getLast().edit().update())).containsExactly(offline);
        assertThat(usersInHistory()).containsExactly("ann", "ann", "ann");
    }

    @Test
    void editsThatAFlushTookFromRedisReachHistoryOnceWithTheirUsers() {
        bob.edit();
        int first = bob.edit();
        until(() -> ann.edits().contains(first));
        node.readPosition(board);
        pass(Duration.ofMillis(200));

        inject(Fault.REDIS_FLUSHED, node, Duration.ZERO);
        until(() -> stored().contains(first));
        pass(Duration.ofSeconds(20));
        int second = ann.edit();
        until(() -> stored().contains(second));

        assertThat(usersInHistory()).containsExactly("ann", "bob", "bob", "ann");
        assertThat(history().get(1).position()).isGreaterThan(3);
    }

    @Test
    void aSaverThatDiesBetweenItsCommitAndTheTrimLeavesEachEntryOnceUnderItsNumber() {
        inject(Fault.SAVER_DIES_AFTER_COMMIT, node, Duration.ofSeconds(15));
        int edit = bob.edit();
        until(() -> stored().contains(edit));
        assertThat(world.redis.log.of(board).saved.number()).isOne();

        until(() -> world.redis.log.of(board).entries.isEmpty());

        assertThat(history()).extracting(Step::position).containsExactly(1L, 2L);
    }

    @Test
    void aRewoundLogGivesOutNoPositionAgainThoughNoNodeRemembersIt() {
        Runnable rewind = world.redis.log.snapshot();
        ann.edit();
        int lost = ann.edit();
        until(() -> bob.edits().contains(lost));
        node.readPosition(board);
        pass(Duration.ofMillis(200));
        world.nodes.forEach(SimulatedNode::kill);
        world.clients.forEach(Client::disconnect);
        world.clients.forEach(Client::startNewCopy);
        world.judge.destroying(rewind);
        inject(Fault.REDIS_DOWN, node, Duration.ofSeconds(1));
        pass(Duration.ofSeconds(2));

        int other = join("cy", startNode("third")).edit();
        until(() -> stored().contains(other));

        assertThat(stored()).doesNotContain(lost);
        assertThat(history().getLast().position()).isGreaterThan(3);
    }

    @Test
    void aStoreThatIsRestoredUnderRunningNodesGetsBackWhatTheyHold() {
        Runnable restore = world.store.backUp();
        int taken = ann.edit();
        until(() -> stored().contains(taken));
        converge();
        world.judge.damaged(board);
        world.judge.destroying(restore);
        world.history.restored();

        int later = bob.edit();

        until(() -> stored().containsAll(List.of(taken, later)));
        converge();
        assertThat(history().get(1).position()).isGreaterThan(3);
    }

    @Test
    void aDocumentThatARestoredBackupLacksGivesOutNoPositionAgain() {
        Runnable restore = world.store.backUp();
        board = world.board("later");
        int taken = join("cy", node).edit();
        until(() -> stored().contains(taken));
        loseEverythingButTheStore();
        world.judge.damaged(board);
        world.judge.destroying(restore);
        world.history.restored();

        int other = join("dee", startNode("third")).edit();
        until(() -> stored().contains(other));

        assertThat(storedPosition()).isGreaterThan(1);
    }

    @Test
    void anIdleDocumentKeepsItsPositionWhenItsLogStartsAgain() {
        long position = storedPosition();
        loseEverythingButTheStore();

        join("cy", startNode("third"));
        pass(Duration.ofSeconds(15));

        assertThat(storedPosition()).isEqualTo(position);
        assertThat(world.redis.log.of(board).head(world.loop.instant()).position())
                .isEqualTo(position);
    }

    @Test
    void aSaveWithoutRedisKeepsTheUsersOfMoreThanABoardsOwnShareOfEntries() {
        world.store.faultsOf(board).add(SimulatedStore.Fault.FAILING);
        bob.padding = 1_200_000;
        bob.edit();
        int logged = bob.edit();
        until(() -> ann.edits().contains(logged));
        inject(Fault.REDIS_DOWN, node, Duration.ofSeconds(30));
        world.store.faultsOf(board).clear();

        until(() -> history().size() > 2);

        assertThat(usersInHistory()).containsExactly("ann", "bob", "bob");
    }

    @Test
    void anEntryThatIsDamagedBetweenTwoTriesOfASaveIsNotStored() {
        world.nodes.getLast().kill();
        int before = ann.edit();
        until(() ->
                stored().contains(before) && world.redis.log.of(board).entries.isEmpty());
        world.store.faultsOf(board).add(SimulatedStore.Fault.FAILING);
        int calls = world.store.saveCalls.size();
        int edit = ann.edit();
        until(() -> world.store.saveCalls.size() > calls);

        inject(Fault.ENTRY_DAMAGED, node, Duration.ZERO);
        world.store.faultsOf(board).clear();
        until(() -> stored().contains(edit));

        assertThat(Markers.in(history().getLast().edit().update())).containsExactly(edit);
    }

    private void loseEverythingButTheStore() {
        world.nodes.forEach(SimulatedNode::kill);
        world.clients.forEach(Client::disconnect);
        inject(Fault.REDIS_FLUSHED, node, Duration.ZERO);
    }

    private long storedPosition() {
        return world.store.documents.get(board).position().number();
    }

    private List<String> usersInHistory() {
        return history().stream()
                .filter(step -> !Markers.in(step.edit().update()).isEmpty())
                .map(step -> step.edit().author().user())
                .toList();
    }

    private List<Step> history() {
        return world
                .store
                .sql
                .database
                .read(sql -> sql.list(
                        "SELECT entries FROM elysion_segments ORDER BY first_position",
                        row -> Segment.decode(row.getBytes(1))))
                .stream()
                .flatMap(segment -> segment.steps().stream())
                .toList();
    }
}
