package io.elysion.realtime.command.board;

import io.elysion.realtime.command.door.BoardEndedException;
import io.elysion.realtime.command.door.Ending;
import io.elysion.realtime.command.journal.Journal;
import io.elysion.realtime.command.mailbox.Mailbox;
import io.elysion.realtime.shared.board.Author;
import io.elysion.realtime.shared.crdt.EngineException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Work on a board for callers without a socket. Any thread may ask, and every result fails if the board ends first. */
final class Calls {
    private final LiveBoard board;
    private final Mailbox mailbox;
    private final Set<Consumer<Throwable>> unfinished = new HashSet<>(1);
    private @Nullable Ending ending;

    Calls(LiveBoard board, Mailbox mailbox) {
        this.board = board;
        this.mailbox = mailbox;
    }

    /** Runs work at the log's head, and lets go of the caller's hold on the board once its result is logged. */
    <T> CompletableFuture<T> atHead(Author author, Function<LiveBoard, CompletableFuture<T>> work) {
        CompletableFuture<T> result = start(pending -> board.journal().whenAtHead(() -> run(author, work, pending)));
        mailbox.when(
                result,
                value -> board.residency().release(),
                failure -> board.residency().release());
        return result;
    }

    private <T> void run(Author author, Function<LiveBoard, CompletableFuture<T>> work, CompletableFuture<T> result) {
        try (Author.Scope scope = author.inLogs()) {
            mailbox.when(
                    work.apply(board),
                    value -> board.journal().whenLogged(() -> result.complete(value)),
                    result::completeExceptionally);
        } catch (EngineException e) {
            throw e;
        } catch (RuntimeException e) {
            result.completeExceptionally(e);
        }
    }

    /** Tells whether this node's edits are now in the log; if not, they are in the store. */
    CompletableFuture<Boolean> logOrSaveOwnEdits() {
        Journal journal = board.journal();
        CompletableFuture<Boolean> logged = start(result -> {
            if (board.isLoaded()) {
                // Redis may have lost some of them since the last check.
                journal.whenAtHead(() -> journal.whenLogged(() -> result.complete(!journal.isDegraded())));
            } else {
                result.complete(true);
            }
        });
        return logged.thenCompose(isLogged -> isLogged ? logged : saveDirectly().thenApply(saved -> false));
    }

    CompletableFuture<Boolean> saveDirectly() {
        return start(result ->
                mailbox.when(board.journal().saveDirectly(), result::complete, result::completeExceptionally));
    }

    /** Closes every socket once the edits so far are logged, and tells how many there were. */
    CompletableFuture<Integer> disconnectGuests() {
        return start(result -> board.journal().whenLogged(() -> result.complete(board.disconnectGuests())));
    }

    private <T> CompletableFuture<T> start(Consumer<CompletableFuture<T>> work) {
        CompletableFuture<T> result = new CompletableFuture<>();
        Consumer<Throwable> fail = result::completeExceptionally;
        mailbox.executeAfterAll(() -> {
            if (ending != null) {
                fail.accept(new BoardEndedException(ending));
            } else {
                unfinished.add(fail);
                mailbox.when(result, value -> unfinished.remove(fail), failure -> unfinished.remove(fail));
                work.accept(result);
            }
        });
        return result;
    }

    /** On the board's thread. */
    void end(Ending why) {
        ending = why;
        List.copyOf(unfinished).forEach(fail -> fail.accept(new BoardEndedException(why)));
    }
}
