package io.elysion.realtime.ops.inspect;

import io.elysion.realtime.command.board.Boards;
import io.elysion.realtime.command.document.BoardPolicy;
import io.elysion.realtime.command.document.DocumentType;
import io.elysion.realtime.command.mailbox.BatchTick;
import io.elysion.realtime.command.session.BoardEndedException;
import io.elysion.realtime.command.session.BoardView;
import io.elysion.realtime.command.session.Outcome;
import io.elysion.realtime.ops.settings.Settings;
import io.elysion.realtime.projection.save.Parking;
import io.elysion.realtime.projection.save.ProjectedDocuments;
import io.elysion.realtime.projection.store.Storages;
import io.elysion.realtime.shared.board.Author;
import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.board.Namespace;
import io.elysion.realtime.shared.board.SaveTiming;
import io.elysion.realtime.shared.crdt.Replica;
import io.elysion.realtime.shared.crdt.Update;
import io.elysion.realtime.shared.fleet.Fleet;
import io.elysion.realtime.shared.fleet.RedisHeartbeats;
import io.elysion.realtime.shared.limit.MemoryBudget;
import io.elysion.realtime.shared.log.LogPorts;
import io.elysion.realtime.shared.redis.Redis;
import io.elysion.realtime.shared.redislog.BoardScripts;
import io.elysion.realtime.shared.runtime.Scheduler;
import io.elysion.realtime.shared.runtime.ThreadScheduler;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Edits a board as a node of its own would, for the length of one edit. It needs no running node, and within one it
 * keeps clear of the boards that the doors have loaded under their own rules.
 */
final class Editor {
    private static final Duration DEADLINE = Duration.ofSeconds(60);

    private record Kind(Namespace namespace, BoardPolicy policy) implements DocumentType {}

    private final Supplier<Settings> settings;
    private final Supplier<Storages> storages;

    Editor(Supplier<Settings> settings, Supplier<Storages> storages) {
        this.settings = settings;
        this.storages = storages;
    }

    /** Returns once the edit is logged, or false if there was nothing to change. */
    boolean edit(BoardId board, Author author, Function<BoardView, @Nullable Update> editor) {
        Settings node = settings.get();
        Storages stores = new Storages(Map.of(board.namespace(), storages.get().of(board)));
        long maxBytes = node.maxDocumentBytes(board.namespace()).orElseThrow();
        BoardPolicy policy = new BoardPolicy(SaveTiming.AT_ONCE, DEADLINE, maxBytes, node.maxUnsavedLogBytes(), 0);

        try (Redis redis = Redis.open(node.redis())) {
            BoardScripts scripts = new BoardScripts(redis, node.retention());
            LogPorts ports = scripts.ports();
            Scheduler scheduler = new ThreadScheduler();
            try (Fleet fleet = new Fleet(
                            new RedisHeartbeats(redis), ports.saveQueue(), scheduler, false, stores.identities());
                    Parking parking =
                            new Parking(ports.parked(), Path.of(System.getProperty("java.io.tmpdir")), scheduler)) {
                // With the settings of another store, loading the board would merge that store's document into the log.
                fleet.join();
                if (!fleet.agreesOnStores()) {
                    throw new RefusedException("Redis cannot be reached, so " + board + " was not changed.");
                }
                MeterRegistry unread = new SimpleMeterRegistry();
                Boards boards = new Boards(
                        ports,
                        fleet,
                        new ProjectedDocuments(stores, ports, parking, scheduler),
                        new MemoryBudget(node.limits().memoryBudgetBytes(), Replica::nativeBytesInUse, unread),
                        scheduler,
                        new BatchTick(scheduler, 1, redis),
                        unread);
                try {
                    return await(
                            board,
                            boards.handle(new Kind(board.namespace(), policy), board.name())
                                    .edit(
                                            author,
                                            view -> fitting(board, view.replica(), editor.apply(view), maxBytes)));
                } finally {
                    boards.stop(DEADLINE);
                }
            }
        } catch (Fleet.OtherStoreException e) {
            throw new RefusedException(String.valueOf(e.getMessage()));
        }
    }

    /** No door's limits stand in the way of the server's own edits, and a store that refuses one parks the whole board. */
    private static @Nullable Update fitting(BoardId board, Replica live, @Nullable Update edit, long maxBytes) {
        if (edit != null) {
            try (Replica scratch = Replica.load(live.state())) {
                scratch.merge(edit);
                int size = scratch.state().size();
                if (size > maxBytes) {
                    throw new RefusedException(
                            board + " would grow to " + size + " bytes, and its limit is " + maxBytes + ".");
                }
            }
        }
        return edit;
    }

    private static boolean await(BoardId board, CompletableFuture<Outcome> outcome) {
        try {
            return outcome.orTimeout(DEADLINE.toSeconds(), TimeUnit.SECONDS).join() instanceof Outcome.Applied;
        } catch (CompletionException e) {
            throw switch (e.getCause()) {
                case RefusedException refused -> refused;
                case BoardEndedException ended ->
                    new RefusedException(board + " could not be edited. " + ended.getMessage() + ".");
                case TimeoutException timeout ->
                    new RefusedException("The edit of " + board
                            + " was not confirmed in time. See its history for whether it was made.");
                case null, default -> e;
            };
        }
    }
}
