package io.elysion.realtime.command.board;

import io.elysion.realtime.command.mailbox.Mailbox;
import io.elysion.realtime.command.session.BoardEndedException;
import io.elysion.realtime.command.session.CloseCause;
import io.elysion.realtime.shared.board.Author;
import io.elysion.realtime.shared.crdt.EngineException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Work on a board for callers without a socket. Any thread may ask, and every result fails if the board closes first. */
final class Calls {
    private final Mailbox mailbox;
    private final Supplier<BoardState> state;
    private final IdleTimer idleTimer;
    private final Set<Consumer<Throwable>> unfinished = new LinkedHashSet<>(1);

    Calls(Mailbox mailbox, Supplier<BoardState> state, IdleTimer idleTimer) {
        this.mailbox = mailbox;
        this.state = state;
        this.idleTimer = idleTimer;
    }

    /** Runs work at the head of the log, and answers once all that it could show is logged. It ends the caller's hold. */
    <T> CompletableFuture<T> atHead(Author author, Function<LoadedBoard, CompletableFuture<T>> work) {
        CompletableFuture<T> result = new CompletableFuture<>();
        Consumer<LoadedBoard> call = board -> board.journal().whenAtHead(() -> run(author, board, work, result));
        start(result, loading -> loading.calls().add(call), call);
        mailbox.when(result, value -> idleTimer.release(), failure -> idleTimer.release());
        return result;
    }

    private <T> void run(
            Author author,
            LoadedBoard board,
            Function<LoadedBoard, CompletableFuture<T>> work,
            CompletableFuture<T> result) {
        if (result.isDone()) {
            return;
        }
        if (board.journal().isPaused()) {
            board.journal().afterPause(() -> run(author, board, work, result));
            return;
        }
        try (Author.Scope scope = author.inLogs()) {
            mailbox.when(
                    work.apply(board),
                    value -> board.committer().afterLogged(() -> result.complete(value)),
                    result::completeExceptionally);
        } catch (EngineException e) {
            // The document may be half changed, so this fails the whole board and not only the call.
            throw e;
        } catch (RuntimeException e) {
            result.completeExceptionally(e);
        }
    }

    /** Gets the board's edits into the log, or else into the store. Tells whether it was the log. */
    CompletableFuture<Boolean> flush() {
        CompletableFuture<Boolean> logged = new CompletableFuture<>();
        // Redis may have lost some of them since the last check.
        start(
                logged,
                loading -> logged.complete(true),
                board -> board.journal()
                        .whenAtHead(() -> board.committer()
                                .afterLogged(
                                        () -> logged.complete(!board.journal().isDegraded()))));
        return logged.thenCompose(isLogged -> isLogged ? logged : saveDirectly().thenApply(saved -> false));
    }

    /** Completes once the store holds the board as this node has it, without the log's help. */
    CompletableFuture<Boolean> saveDirectly() {
        CompletableFuture<Boolean> saved = new CompletableFuture<>();
        start(
                saved,
                loading -> saved.completeExceptionally(new BoardEndedException(CloseCause.UNAVAILABLE)),
                board -> mailbox.when(board.journal().saveDirectly(), saved::complete, saved::completeExceptionally));
        return saved;
    }

    /** Runs the action once the edits so far are logged. It does not wait for a load. */
    <T> CompletableFuture<T> afterLogged(Supplier<T> action) {
        CompletableFuture<T> result = new CompletableFuture<>();
        start(
                result,
                loading -> result.complete(action.get()),
                board -> board.committer().afterLogged(() -> result.complete(action.get())));
        return result;
    }

    private void start(
            CompletableFuture<?> result, Consumer<BoardState.Loading> ifLoading, Consumer<LoadedBoard> ifLoaded) {
        mailbox.executeAfterBatched(() -> {
            Consumer<Throwable> fail = result::completeExceptionally;
            unfinished.add(fail);
            mailbox.when(result, value -> unfinished.remove(fail), failure -> unfinished.remove(fail));
            switch (state.get()) {
                case BoardState.Loading loading -> ifLoading.accept(loading);
                case BoardState.Loaded loaded -> ifLoaded.accept(loaded.board());
                case BoardState.Closed closed -> result.completeExceptionally(new BoardEndedException(closed.cause()));
            }
        });
    }

    /** On the board's thread. */
    void failAll(CloseCause cause) {
        List.copyOf(unfinished).forEach(fail -> fail.accept(new BoardEndedException(cause)));
    }
}
