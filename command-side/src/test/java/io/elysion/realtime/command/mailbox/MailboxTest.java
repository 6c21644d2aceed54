package io.elysion.realtime.command.mailbox;

import static org.assertj.core.api.Assertions.assertThat;

import io.elysion.realtime.shared.log.WriteBatching;
import io.elysion.realtime.shared.runtime.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.Test;

class MailboxTest {
    private final ByHand node = new ByHand();
    private final BatchTick batchTick = new BatchTick(node, 1, node);
    private final Mailbox board = newBoard();
    private final List<String> done = new ArrayList<>();

    @Test
    void aQuietBoardOnABusyNodeNeverWaits() {
        keepBusy(newBoard(), 1000);
        receive("edit");
        assertThat(done).containsExactly("edit");
    }

    @Test
    void aBusyBoardOnAnIdleNodeNeverWaits() {
        keepBusy(board, 100);
        receive("edit");
        assertThat(done).containsExactly("edit");
    }

    @Test
    void aBusyBoardOnABusyNodeTakesItsMessagesOnTheTickInOrder() {
        keepBusy(board, 1000);
        receive("edit");
        receive("leave");
        assertThat(done).isEmpty();

        node.tick();
        assertThat(done).containsExactly("edit", "leave");
    }

    @Test
    void aShortPauseEndsTheWaitingAndNothingIsOvertaken() {
        keepBusy(board, 1000);
        receive("first");
        node.now += Duration.ofMillis(250).toNanos();
        receive("second");
        assertThat(done).containsExactly("first", "second");
    }

    @Test
    void aCallDoesNotOvertakeEditsThatWaitForTheTick() {
        keepBusy(board, 1000);
        receive("edit");
        board.executeAfterBatched(() -> done.add("save"));
        node.runTurns();
        node.tick();
        assertThat(done).containsExactly("edit", "save");
    }

    private Mailbox newBoard() {
        return new Mailbox(node, batchTick, () -> {}, failure -> done.add("failed"));
    }

    private void receive(String message) {
        board.executeBatched(() -> done.add(message));
        node.runTurns();
    }

    private void keepBusy(Mailbox mailbox, int tasksPerSecond) {
        for (int i = 0; i < tasksPerSecond; i++) {
            node.now += Duration.ofSeconds(1).toNanos() / tasksPerSecond;
            mailbox.execute(() -> {});
            node.runTurns();
        }
    }

    private static final class ByHand implements Scheduler, WriteBatching {
        private final Queue<Runnable> turns = new ArrayDeque<>();
        private final Queue<Runnable> timers = new ArrayDeque<>();
        long now;

        void runTurns() {
            while (!turns.isEmpty()) {
                turns.remove().run();
            }
        }

        void tick() {
            timers.remove().run();
            runTurns();
        }

        @Override
        public void execute(Runnable task) {
            turns.add(task);
        }

        @Override
        public void schedule(Duration delay, Runnable task) {
            timers.add(task);
        }

        @Override
        public long nanos() {
            return now;
        }

        @Override
        public Instant instant() {
            return Instant.EPOCH.plusNanos(now);
        }

        @Override
        public void holdCommands() {}

        @Override
        public void sendHeldCommands() {}

        @Override
        public RandomGenerator random() {
            throw new UnsupportedOperationException();
        }

        @Override
        public void executeBlocking(Runnable task) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Thread startThread(String name, Runnable task) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void park(long nanos) {
            throw new UnsupportedOperationException();
        }
    }
}
