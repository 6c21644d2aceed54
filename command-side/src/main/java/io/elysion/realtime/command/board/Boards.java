package io.elysion.realtime.command.board;

import io.elysion.realtime.command.door.BoardEndedException;
import io.elysion.realtime.command.door.BoardHandle;
import io.elysion.realtime.command.door.BoardKind;
import io.elysion.realtime.command.door.Ending;
import io.elysion.realtime.command.journal.Facilities;
import io.elysion.realtime.command.journal.JournalMetrics;
import io.elysion.realtime.command.journal.OutageAllowance;
import io.elysion.realtime.command.journal.StoreTurns;
import io.elysion.realtime.command.mailbox.Scheduler;
import io.elysion.realtime.command.presence.PresenceRelay;
import io.elysion.realtime.shared.board.Author;
import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.board.Namespace;
import io.elysion.realtime.shared.fleet.Fleet;
import io.elysion.realtime.shared.limit.MemoryBudget;
import io.elysion.realtime.shared.log.BoardLog;
import io.elysion.realtime.shared.log.BoardScripts;
import io.elysion.realtime.shared.log.Leases;
import io.elysion.realtime.shared.log.Schedule;
import io.elysion.realtime.shared.port.Documents;
import io.elysion.realtime.shared.redis.Redis;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** All boards of a node. A board is loaded by its first user, and unloaded some time after its last. */
public final class Boards {
    private final Map<BoardId, LiveBoard> live = new ConcurrentHashMap<>();
    /** Of boards that failed, while their unlogged edits are on the way to their successors. */
    private final Map<BoardId, CompletableFuture<Void>> handovers = new ConcurrentHashMap<>();

    private final Node node;
    private volatile boolean isStopping;

    public Boards(
            BoardScripts scripts,
            Fleet fleet,
            Documents documents,
            MemoryBudget memory,
            Scheduler scheduler,
            MeterRegistry registry) {
        Redis redis = scripts.redis();
        Facilities facilities = new Facilities(
                new BoardLog(scripts),
                new Leases(scripts),
                new Schedule(scripts),
                documents,
                new StoreTurns(),
                new OutageAllowance(Runtime.getRuntime().maxMemory() / 16),
                memory,
                new JournalMetrics(registry));
        node = new Node(
                facilities,
                redis.subscriptions(),
                new PresenceRelay(redis),
                fleet,
                scheduler,
                new BoardMetrics(registry));
        memory.unloadIdleBoardsWith(this::unloadIdle);
        Gauge.builder("elysion.realtime.rooms", live::size)
                .description("Boards in memory, idle ones included")
                .register(registry);
    }

    public BoardHandle handle(BoardKind kind, String name) {
        return new Handle(this, node, kind, new BoardId(kind.namespace(), name));
    }

    /** How many of a door's boards are loaded or loading. */
    public long count(Namespace namespace) {
        return live.keySet().stream()
                .filter(board -> board.namespace() == namespace)
                .count();
    }

    /** Gets this node's edits of a board into the log, or else into the store. Tells whether it was the log. */
    public CompletableFuture<Boolean> flush(BoardId id) {
        LiveBoard board = find(id);
        CompletableFuture<Void> handover = handovers.get(id);
        if (handover != null) {
            return handover.thenCompose(done -> flush(id));
        }
        return board == null
                ? CompletableFuture.completedFuture(true)
                : board.calls()
                        .logOrSaveOwnEdits()
                        .exceptionallyCompose(failure -> board.hasFailed()
                                ? CompletableFuture.failedFuture(failure)
                                : ifUnloaded(failure, true));
    }

    /** Until the caller completes the result, nobody is told that this node's edits of the board are logged. */
    CompletableFuture<Void> beginHandover(BoardId id) {
        CompletableFuture<Void> done = new CompletableFuture<>();
        CompletableFuture<Void> earlier = handovers.getOrDefault(id, CompletableFuture.completedFuture(null));
        CompletableFuture<Void> all = new CompletableFuture<>();
        handovers.put(id, all);
        var unused = CompletableFuture.allOf(earlier, done).whenComplete((nothing, failure) -> {
            handovers.remove(id, all);
            if (failure == null) {
                all.complete(null);
            } else {
                all.completeExceptionally(failure);
            }
        });
        return done;
    }

    /** Closes this node's sockets of a board, and tells how many there were. */
    public CompletableFuture<Integer> disconnect(BoardId id) {
        LiveBoard board = find(id);
        return board == null
                ? CompletableFuture.completedFuture(0)
                : board.calls().disconnectGuests().exceptionallyCompose(failure -> ifUnloaded(failure, 0));
    }

    /** Neither call keeps a board loaded, and a board is unloaded only with no socket left and its edits in the log. */
    private static <T> CompletableFuture<T> ifUnloaded(Throwable failure, T result) {
        Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
        return cause instanceof BoardEndedException ended && ended.ending() == Ending.UNAVAILABLE
                ? CompletableFuture.completedFuture(result)
                : CompletableFuture.failedFuture(failure);
    }

    /** Returns the board, which stays loaded until {@link Residency#release()}. */
    LiveBoard acquire(BoardKind kind, BoardId id, Author opener) {
        LiveBoard board = live.compute(id, (key, present) -> {
            LiveBoard found = present != null ? present : LiveBoard.open(id, kind, opener, node, this);
            found.residency().users.incrementAndGet();
            return found;
        });
        if (isStopping) {
            board.residency().stop();
        }
        return board;
    }

    @Nullable
    LiveBoard find(BoardId id) {
        return live.get(id);
    }

    /** Whether the board had no user, and now can get none. */
    boolean removeIfUnused(LiveBoard board) {
        return !board.equals(live.computeIfPresent(
                board.id(),
                (id, present) ->
                        present.equals(board) && board.residency().users.get() == 0 ? null : present));
    }

    private CompletableFuture<?> unloadIdle() {
        return CompletableFuture.allOf(live.values().stream()
                .filter(board -> board.residency().users.get() == 0)
                .map(board -> board.residency().unloadEarly())
                .toArray(CompletableFuture<?>[]::new));
    }

    void remove(LiveBoard board) {
        live.remove(board.id(), board);
    }

    /**
     * Closes every socket, gets every edit into the log or else the store, and has the projectors save at once. What
     * neither has taken by the deadline is parked.
     */
    public void stop(Duration deadline) {
        isStopping = true;
        List<LiveBoard> boards = List.copyOf(live.values());
        boards.forEach(board -> board.residency().stop());
        awaitEnd(boards, deadline);
        boards.forEach(board -> board.residency().abandon());
        awaitEnd(boards, Duration.ofSeconds(5));
    }

    private static void awaitEnd(List<LiveBoard> boards, Duration deadline) {
        CompletableFuture.allOf(boards.stream().map(LiveBoard::closed).toArray(CompletableFuture<?>[]::new))
                .completeOnTimeout(null, deadline.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }
}
