package io.elysion.realtime.command.board;

import io.elysion.realtime.command.door.BoardHandle;
import io.elysion.realtime.command.door.BoardKind;
import io.elysion.realtime.command.door.BoardView;
import io.elysion.realtime.command.door.Outcome;
import io.elysion.realtime.command.door.Socket;
import io.elysion.realtime.command.door.Visit;
import io.elysion.realtime.command.door.Visitor;
import io.elysion.realtime.shared.board.Author;
import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.crdt.Update;
import io.elysion.realtime.shared.log.SaveWait;
import io.elysion.realtime.shared.redis.RedisUnavailableException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds or loads the live board for each call, so that a door never holds one that has been unloaded. */
record Handle(Boards boards, Node node, BoardKind kind, BoardId id) implements BoardHandle {

    @Override
    public Visit join(Visitor visitor, Socket socket) {
        return boards.acquire(kind, id, visitor.author()).join(visitor, socket);
    }

    @Override
    public <T> CompletableFuture<T> read(Author author, Function<BoardView, T> reader) {
        return call(author, board -> CompletableFuture.completedFuture(reader.apply(board)));
    }

    @Override
    public CompletableFuture<Outcome> submit(Visitor visitor, byte[] update) {
        return call(
                visitor.author(),
                board -> CompletableFuture.completedFuture(board.intake().take(visitor, null, update, false)));
    }

    @Override
    public CompletableFuture<Outcome> edit(Author author, Function<BoardView, @Nullable Update> editor) {
        return call(
                author,
                board -> CompletableFuture.completedFuture(board.intake().takeOwn(author, editor.apply(board))));
    }

    @Override
    public CompletableFuture<Outcome> editExclusively(Author author, Function<BoardView, @Nullable Update> editor) {
        return call(author, board -> board.intake().takeExclusively(author, editor));
    }

    private <T> CompletableFuture<T> call(Author author, Function<LiveBoard, CompletableFuture<T>> work) {
        return boards.acquire(kind, id, author).calls().atHead(author, work);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    public void announce(String type, byte[] data) {
        LiveBoard board = boards.find(id);
        if (board != null) {
            board.announce(type, data);
        }
        node.facilities().log().publish(id, type, data);
    }

    @Override
    public CompletableFuture<Boolean> save(Duration deadline) {
        return boards.flush(id)
                .thenCompose(isLogged -> isLogged ? saveLog(deadline) : CompletableFuture.completedFuture(isAlone()))
                .orTimeout(deadline.toMillis(), TimeUnit.MILLISECONDS);
    }

    private CompletableFuture<Boolean> saveLog(Duration deadline) {
        return CompletableFuture.supplyAsync(
                        () -> {
                            SaveWait.await(
                                    node.facilities().log(), node.facilities().schedule(), id, deadline);
                            return true;
                        },
                        node.scheduler()::executeBlocking)
                .exceptionallyCompose(failure -> {
                    if (!(failure.getCause() instanceof RedisUnavailableException)) {
                        return CompletableFuture.failedFuture(failure);
                    }
                    LiveBoard board = boards.find(id);
                    return board == null
                            ? CompletableFuture.completedFuture(false)
                            : board.calls().saveDirectly().thenApply(saved -> isAlone());
                });
    }

    private boolean isAlone() {
        return !node.fleet().othersServeClients();
    }
}
