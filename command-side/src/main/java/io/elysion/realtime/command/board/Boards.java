package io.elysion.realtime.command.board;

import io.elysion.realtime.command.document.BoardHandle;
import io.elysion.realtime.command.document.DocumentType;
import io.elysion.realtime.command.journal.Journals;
import io.elysion.realtime.command.mailbox.BatchTick;
import io.elysion.realtime.command.presence.PresenceRelay;
import io.elysion.realtime.command.session.BoardEndedException;
import io.elysion.realtime.command.session.CloseCause;
import io.elysion.realtime.command.session.Session;
import io.elysion.realtime.command.session.SessionPolicy;
import io.elysion.realtime.command.session.Socket;
import io.elysion.realtime.shared.board.Author;
import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.board.Generations;
import io.elysion.realtime.shared.board.Namespace;
import io.elysion.realtime.shared.crdt.Change;
import io.elysion.realtime.shared.crdt.Incomplete;
import io.elysion.realtime.shared.crdt.Inspection;
import io.elysion.realtime.shared.crdt.Invalid;
import io.elysion.realtime.shared.crdt.Update;
import io.elysion.realtime.shared.fleet.Fleet;
import io.elysion.realtime.shared.limit.MemoryBudget;
import io.elysion.realtime.shared.log.Edit;
import io.elysion.realtime.shared.log.LogPorts;
import io.elysion.realtime.shared.port.Documents;
import io.elysion.realtime.shared.runtime.Scheduler;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** All boards of a node. A board is loaded for its first session or call, and unloaded some time after its last. */
public final class Boards {
    private static final Duration CLOSE_DEADLINE = Duration.ofSeconds(5);

    private final Map<BoardId, Board> live = new ConcurrentHashMap<>();

    /** An entry for each failed board, until its unlogged edits are logged by the board that replaces it, or parked. */
    private final Map<BoardId, CompletableFuture<?>> handovers = new ConcurrentHashMap<>();

    private final LogPorts ports;
    private final Documents documents;
    private final Fleet fleet;
    private final Scheduler scheduler;
    private final BatchTick batchTick;
    private final MemoryBudget memory;
    private final Journals journals;
    private final PresenceRelay presenceRelay;
    private final BoardMetrics metrics;
    private volatile boolean isStopping;

    public Boards(
            LogPorts ports,
            Fleet fleet,
            Documents documents,
            MemoryBudget memory,
            Scheduler scheduler,
            BatchTick batchTick,
            MeterRegistry registry) {
        this.ports = ports;
        this.documents = documents;
        this.fleet = fleet;
        this.scheduler = scheduler;
        this.batchTick = batchTick;
        this.memory = memory;
        this.journals = new Journals(ports, documents, memory, scheduler, registry);
        this.presenceRelay = new PresenceRelay(ports.presence(), ports.subscriptions());
        this.metrics = new BoardMetrics(registry);

        Gauge.builder("elysion.realtime.rooms", live::size)
                .description("Boards in memory, idle ones included")
                .register(registry);
    }

    public BoardHandle handle(DocumentType type, String name) {
        return new Handle(new BoardId(type.namespace(), name), type, this, ports, fleet, memory, scheduler);
    }

    /** How many boards of a namespace are loaded or loading. */
    public long count(Namespace namespace) {
        return live.keySet().stream()
                .filter(board -> board.namespace().equals(namespace))
                .count();
    }

    /** Gets this node's edits of a board into the log, or else into the store. Tells whether it was the log. */
    public CompletableFuture<Boolean> flush(BoardId id) {
        // In this order, since a board that fails notes its handover before it leaves the map.
        Board board = live.get(id);
        CompletableFuture<?> handover = handovers.get(id);
        if (handover != null) {
            return handover.thenCompose(done -> flush(id));
        }
        return board == null
                ? CompletableFuture.completedFuture(true)
                : orIfUnloaded(board.calls().flush(), true);
    }

    /** Closes this node's sockets of a board, and tells how many there were. */
    public CompletableFuture<Integer> disconnect(BoardId id) {
        Board board = live.get(id);
        return board == null
                ? CompletableFuture.completedFuture(0)
                : orIfUnloaded(board.calls().afterLogged(() -> board.closeSessions(CloseCause.DISCONNECTED)), 0);
    }

    /** Closes the loaded board if a deletion lies between its generation and this one. */
    public void closeDeleted(BoardId id, String nextGeneration) {
        find(id).ifPresent(board -> board.closeIfDeleted(nextGeneration));
    }

    /** These calls do not hold the board. If it is unloaded first, it had no session left and its edits were in the log. */
    private static <T> CompletableFuture<T> orIfUnloaded(CompletableFuture<T> call, T result) {
        return call.exceptionallyCompose(failure -> BoardEndedException.isFor(CloseCause.IDLE, failure)
                ? CompletableFuture.completedFuture(result)
                : CompletableFuture.failedFuture(failure));
    }

    /** Returns the board, loading it if need be. The caller's hold keeps it in memory until a session or call ends it. */
    Board hold(DocumentType type, BoardId id, Author opener) {
        return hold(type, id, opener, () -> {});
    }

    private Board hold(DocumentType type, BoardId id, Author opener, Runnable ifLoading) {
        Board board = live.compute(id, (key, present) -> {
            Board found = present;
            if (found == null) {
                found = new Board(
                        id, type, opener, this, journals, ports, presenceRelay, fleet, scheduler, batchTick, metrics);
                found.load();
                ifLoading.run();
            }
            found.idleTimer().hold();
            return found;
        });
        if (isStopping) {
            board.drain();
        }
        return board;
    }

    Session join(DocumentType type, BoardId id, SessionPolicy policy, Socket socket) {
        AtomicBoolean beganLoad = new AtomicBoolean();
        Board board = hold(type, id, policy.author(), () -> beganLoad.set(true));
        return board.join(policy, socket, beganLoad.get());
    }

    Optional<Board> find(BoardId id) {
        return Optional.ofNullable(live.get(id));
    }

    /** Whether nobody held the board. If so, nobody can get it any more. */
    boolean removeIfIdle(Board board) {
        return !board.equals(live.computeIfPresent(
                board.id(),
                (id, present) -> present.equals(board) && !board.idleTimer().isHeld() ? null : present));
    }

    void remove(Board board) {
        live.remove(board.id(), board);
    }

    /** Closes a board that failed, and gives its unlogged edits to a successor. Until then, {@link #flush} waits. */
    void handOver(DocumentType type, BoardId id, String generation, List<Edit> unlogged, Runnable close) {
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        CompletableFuture<?> earlier = handovers.put(id, done);
        close.run();
        List<CompletableFuture<?>> parts = new ArrayList<>(earlier == null ? List.of() : List.of(earlier));
        unlogged.forEach(edit -> parts.add(handOver(edit, generation, hold(type, id, edit.author()))));
        var unused = CompletableFuture.allOf(parts.toArray(CompletableFuture<?>[]::new))
                .whenComplete((nothing, failure) -> {
                    handovers.remove(id, done);
                    if (failure == null) {
                        done.complete(true);
                    } else {
                        done.completeExceptionally(failure);
                    }
                });
    }

    /** The edit was accepted before, so no rule or limit applies again. If the successor cannot take it, it is parked. */
    private CompletableFuture<?> handOver(Edit edit, String generation, Board successor) {
        Update update = Update.scan(edit.update());
        return successor
                .calls()
                .atHead(edit.author(), board -> {
                    Inspection inspection = board.view().replica().inspect(update);
                    if (Generations.wasDeletedBetween(generation, board.view().generation())) {
                        throw new BoardEndedException(CloseCause.DELETED);
                    }
                    if (!board.view().generation().equals(generation)
                            || inspection instanceof Incomplete
                            || inspection instanceof Invalid) {
                        throw new BoardEndedException(CloseCause.STALE);
                    }
                    if (inspection instanceof Change change) {
                        board.committer().commit(board.intake().apply(change, edit.kind(), edit.author(), null));
                    }
                    return CompletableFuture.completedFuture(true);
                })
                .whenComplete((taken, failure) -> {
                    if (failure != null && !BoardEndedException.isFor(CloseCause.DELETED, failure)) {
                        documents.park(
                                successor.id(), generation, update, "The board failed before the edit was logged");
                    }
                });
    }

    /**
     * Blocks. Closes every socket, gets every edit into the log or else the store, and has the projectors save at once.
     * What neither has taken by the deadline is parked.
     */
    public void stop(Duration deadline) {
        isStopping = true;
        List<Board> boards = List.copyOf(live.values());
        List<CompletableFuture<Boolean>> closed =
                boards.stream().map(Board::closed).toList();
        boards.forEach(Board::drain);
        scheduler.awaitAll(closed, deadline);
        boards.forEach(Board::abandon);
        scheduler.awaitAll(
                Stream.concat(closed.stream(), handovers.values().stream()).toList(), CLOSE_DEADLINE);
    }
}
