package io.elysion.realtime.command.board;

import io.elysion.realtime.command.document.BoardHandle;
import io.elysion.realtime.command.document.DocumentType;
import io.elysion.realtime.command.document.GuardedEdit;
import io.elysion.realtime.command.journal.ExclusiveEdit;
import io.elysion.realtime.command.session.BoardEndedException;
import io.elysion.realtime.command.session.BoardView;
import io.elysion.realtime.command.session.CloseCause;
import io.elysion.realtime.command.session.Outcome;
import io.elysion.realtime.command.session.Session;
import io.elysion.realtime.command.session.SessionPolicy;
import io.elysion.realtime.command.session.Socket;
import io.elysion.realtime.shared.board.Author;
import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.crdt.Replica;
import io.elysion.realtime.shared.crdt.Update;
import io.elysion.realtime.shared.fleet.Fleet;
import io.elysion.realtime.shared.limit.MemoryBudget;
import io.elysion.realtime.shared.limit.Reservation;
import io.elysion.realtime.shared.log.LogPorts;
import io.elysion.realtime.shared.log.RedisUnavailableException;
import io.elysion.realtime.shared.log.SaveWait;
import io.elysion.realtime.shared.runtime.Futures;
import io.elysion.realtime.shared.runtime.Scheduler;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds or loads the board for each call, so that a protocol never holds one that has been unloaded. */
record Handle(
        BoardId id,
        DocumentType type,
        Boards boards,
        LogPorts ports,
        Fleet fleet,
        MemoryBudget memory,
        Scheduler scheduler)
        implements BoardHandle {

    @Override
    public Session join(SessionPolicy policy, Socket socket) {
        return boards.join(type, id, policy, socket);
    }

    @Override
    public <T> CompletableFuture<T> read(Author author, Function<BoardView, T> reader) {
        return call(author, board -> CompletableFuture.completedFuture(reader.apply(board.view())));
    }

    @Override
    public CompletableFuture<Outcome> submit(SessionPolicy policy, byte[] update) {
        return call(policy.author(), board -> commit(board, board.intake().take(update, false, policy, null)));
    }

    @Override
    public CompletableFuture<Outcome> edit(Author author, Function<BoardView, @Nullable Update> editor) {
        return call(author, board -> commit(board, board.intake().takeOwn(author, editOf(board, editor))));
    }

    @Override
    public CompletableFuture<Outcome> editOnCopy(Author author, BiFunction<Replica, String, @Nullable Update> editor) {
        return new CopyEdit(this, author, editor, memory, scheduler::executeBlocking).make();
    }

    @Override
    public CompletableFuture<Outcome> editExclusively(Author author, Function<BoardView, @Nullable Update> editor) {
        return call(
                author,
                board -> append(
                        board,
                        new ExclusiveEdit(author, position -> editor.apply(board.view()), /* readsStore= */ true)));
    }

    /** Like {@link #edit}, but the editor runs again whenever another entry is logged first, on any node. */
    CompletableFuture<Outcome> editAtEndOfLog(Author author, Function<BoardView, @Nullable Update> editor) {
        return call(
                author,
                board -> append(
                        board,
                        new ExclusiveEdit(
                                author,
                                position -> board.intake().checkOwn(editor.apply(board.view())),
                                /* readsStore= */ false)));
    }

    private static CompletableFuture<Outcome> append(LoadedBoard board, ExclusiveEdit edit) {
        board.journal().appendExclusively(edit);
        return edit.made().thenApply(made -> made.isChange() ? new Outcome.Applied() : new Outcome.NothingNew());
    }

    @Override
    public CompletableFuture<GuardedEdit.Result> editGuarded(
            SessionPolicy policy, GuardedEdit guarded, Duration deadline) {
        long endsAt = scheduler.nanos() + deadline.toNanos();
        return call(policy.author(), board -> board.guardedEdits().add(new GuardedEdits.Job(policy, guarded, endsAt)));
    }

    private static @Nullable Update editOf(LoadedBoard board, Function<BoardView, @Nullable Update> editor) {
        try (Reservation content = board.capacity().reserveToReadContent()) {
            return editor.apply(board.view());
        }
    }

    /** A call that was still waiting when the board was rebuilt, or deleted and brought back, is made on the new generation. */
    private <T> CompletableFuture<T> call(Author author, Function<LoadedBoard, CompletableFuture<T>> work) {
        AtomicBoolean hasBegun = new AtomicBoolean();
        return boards.hold(type, id, author)
                .calls()
                .atHead(author, board -> {
                    hasBegun.set(true);
                    return work.apply(board);
                })
                .exceptionallyCompose(failure -> !hasBegun.get()
                                && (BoardEndedException.isFor(CloseCause.STALE, failure)
                                        || BoardEndedException.isFor(CloseCause.DELETED, failure))
                        ? boards.hold(type, id, author).calls().atHead(author, work)
                        : CompletableFuture.failedFuture(failure));
    }

    private static CompletableFuture<Outcome> commit(LoadedBoard board, Intake.Taken taken) {
        board.committer().commit(taken.result());
        return CompletableFuture.completedFuture(taken.outcome());
    }

    @Override
    public void announce(String noticeType, byte[] data) {
        boards.find(id).ifPresent(board -> board.announce(noticeType, data));
        var unused = ports.entries().publish(id, noticeType, data);
    }

    @Override
    public CompletableFuture<Boolean> save(Duration deadline) {
        return scheduler.within(
                deadline,
                boards.flush(id)
                        .thenCompose(isLogged ->
                                isLogged ? saveLog(deadline) : CompletableFuture.completedFuture(isAlone())));
    }

    private CompletableFuture<Boolean> saveLog(Duration deadline) {
        SaveWait wait = new SaveWait(ports.entries(), ports.saveQueue(), scheduler);
        return CompletableFuture.runAsync(() -> wait.await(id, deadline), scheduler::executeBlocking)
                .thenApply(done -> true)
                .exceptionallyCompose(failure -> Futures.causeOf(failure) instanceof RedisUnavailableException
                        ? saveWithoutLog()
                        : CompletableFuture.failedFuture(failure));
    }

    private CompletableFuture<Boolean> saveWithoutLog() {
        return boards.find(id)
                .map(board -> board.calls().saveDirectly().thenApply(saved -> isAlone()))
                .orElse(CompletableFuture.completedFuture(false));
    }

    private boolean isAlone() {
        return !fleet.othersServeClients();
    }
}
