package io.elysion.realtime.command.mailbox;

import static org.assertj.core.api.Assertions.assertThat;

import io.elysion.realtime.shared.log.WriteBatching;
import io.elysion.realtime.shared.runtime.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.BooleanSupplier;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.Test;

class MailboxTest {
    private final ByHand node = new ByHand();
    private final BatchTick batchTick = new BatchTick(node, 1, node);
    private final Mailbox board = newBoard();
    private final List<String> done = new ArrayList<>();

    @Test
    void nothingWaitsOnAnIdleNode() {
        keepBusy(board, 100);

        receive(board, "edit");

        assertThat(done).containsExactly("edit");
    }

    @Test
    void onABusyNodeEvenAQuietBoardTakesItsMessagesOnTheTickInOrder() {
        keepBusy(newBoard(), 1000);

        receive(board, "edit");
        receive(board, "leave");
        assertThat(done).isEmpty();
        node.passUntil(() -> !done.isEmpty());

        assertThat(done).containsExactly("edit", "leave");
        assertThat(Duration.ofNanos(node.now).toMillis() % 13).isZero();
    }

    @Test
    void theCommandsOfAllBoardsInABatchShareAWrite() {
        keepBusy(board, 1000);
        node.writes.clear();

        for (String command : List.of("a", "b", "c")) {
            newBoard().executeBatched(() -> node.send(command));
        }
        node.pass(Duration.ofMillis(13));
        assertThat(node.writes).containsExactly(List.of("a", "b", "c"));
    }

    @Test
    void whatRedisSendsAfterABatchIsHandledInOneTurn() {
        Mailbox watched = new Mailbox(node, batchTick, () -> done.add("end of turn"), failure -> {});
        keepBusy(board, 1000);
        receive(watched, "edit");
        node.passUntil(() -> !done.isEmpty());

        watched.execute(() -> done.add("answer"));
        node.pass(Duration.ofMillis(1));
        watched.offer(() -> done.add("relayed"));
        node.pass(Duration.ofMillis(1));

        assertThat(done).containsExactly("edit", "end of turn", "answer", "relayed", "end of turn");
    }

    @Test
    void aVeryBusyNodeMakesLongerBatches() {
        keepBusy(board, 4000);
        node.pass(Duration.ofMillis(12));
        receive(board, "edit");

        node.passUntil(() -> !done.isEmpty());

        assertThat(Duration.ofNanos(node.now)).isEqualTo(Duration.ofMillis(64 * 16));
    }

    @Test
    void theCommandsOfOneTurnShareAWriteOnAnIdleNodeToo() {
        board.execute(() -> List.of("a", "b").forEach(node::send));

        node.pass(Duration.ZERO);

        assertThat(node.writes).containsExactly(List.of("a", "b"));
    }

    @Test
    void aLongTurnEndsBeforeItsNextTask() {
        Mailbox watched = new Mailbox(node, batchTick, () -> done.add("end of turn"), failure -> {});
        for (String task : List.of("a", "b", "c")) {
            watched.execute(() -> {
                node.now += Duration.ofMillis(3).toNanos();
                done.add(task);
            });
        }

        node.pass(Duration.ofMillis(10));

        assertThat(done).containsExactly("a", "b", "end of turn", "c", "end of turn");
    }

    @Test
    void anEditWaitsForOneOfACrowdOfJoinsAtMost() {
        board.execute(() -> {
            List.of("join 1", "join 2", "join 3").forEach(join -> board.executeInterleaved(() -> done.add(join)));
            board.execute(() -> done.add("edit"));
        });

        node.pass(Duration.ZERO);

        assertThat(done).containsExactly("join 1", "edit", "join 2", "join 3");
    }

    @Test
    void aShortPauseEndsTheWaiting() {
        keepBusy(board, 1000);
        node.pass(Duration.ofMillis(250));

        receive(board, "edit");

        assertThat(done).containsExactly("edit");
    }

    @Test
    void aMessageThatNeedNotWaitOvertakesNoneThatDoes() {
        keepBusy(board, 1000);
        receive(board, "first");
        node.now += Duration.ofMillis(250).toNanos();

        receive(board, "second");

        assertThat(done).containsExactly("first", "second");
    }

    @Test
    void aCallDoesNotOvertakeEditsThatWaitForTheTick() {
        keepBusy(board, 1000);
        receive(board, "edit");

        board.executeAfterBatched(() -> done.add("save"));
        node.pass(Duration.ZERO);

        assertThat(done).containsExactly("edit", "save");
    }

    @Test
    void theRoutineTasksOfIdleBoardsShareAWrite() {
        for (String command : List.of("a", "b", "c")) {
            newBoard().scheduleRoutine(Duration.ofSeconds(5), () -> node.send(command));
            node.pass(Duration.ofMillis(80));
        }

        node.pass(Duration.ofSeconds(5));

        assertThat(node.writes).containsExactly(List.of("a", "b", "c"));
    }

    private Mailbox newBoard() {
        return new Mailbox(node, batchTick, () -> {}, failure -> done.add("failed"));
    }

    private void receive(Mailbox mailbox, String message) {
        mailbox.executeBatched(() -> done.add(message));
        node.pass(Duration.ZERO);
    }

    /** For a second. */
    private void keepBusy(Mailbox mailbox, int messagesPerSecond) {
        for (int i = 0; i < messagesPerSecond; i++) {
            mailbox.offer(() -> {});
            node.pass(Duration.ofSeconds(1).dividedBy(messagesPerSecond));
        }
    }

    private static final class ByHand implements Scheduler, WriteBatching {
        private record Timer(long due, long order, Runnable task) {}

        final List<List<String>> writes = new ArrayList<>();
        private final List<String> held = new ArrayList<>();
        private final Queue<Timer> timers =
                new PriorityQueue<>(Comparator.comparingLong(Timer::due).thenComparingLong(Timer::order));
        private long scheduled;
        private boolean isHolding;
        long now;

        void pass(Duration time) {
            long end = now + time.toNanos();
            while (!timers.isEmpty() && timers.element().due() <= end) {
                Timer next = timers.remove();
                now = Math.max(now, next.due());
                next.task().run();
            }
            now = end;
        }

        void passUntil(BooleanSupplier condition) {
            while (!condition.getAsBoolean()) {
                pass(Duration.ofNanos(timers.element().due() - now));
            }
        }

        void send(String command) {
            held.add(command);
            if (!isHolding) {
                sendHeldCommands();
            }
        }

        @Override
        public void holdCommands() {
            isHolding = true;
        }

        @Override
        public void sendHeldCommands() {
            isHolding = false;
            if (!held.isEmpty()) {
                writes.add(List.copyOf(held));
                held.clear();
            }
        }

        @Override
        public void execute(Runnable task) {
            schedule(Duration.ZERO, task);
        }

        @Override
        public void schedule(Duration delay, Runnable task) {
            timers.add(new Timer(now + delay.toNanos(), scheduled++, task));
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
