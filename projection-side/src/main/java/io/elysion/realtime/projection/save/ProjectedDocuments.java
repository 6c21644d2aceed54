package io.elysion.realtime.projection.save;

import io.elysion.realtime.projection.fold.Fold;
import io.elysion.realtime.projection.fold.Reconciler;
import io.elysion.realtime.projection.store.Save;
import io.elysion.realtime.projection.store.SaveResult;
import io.elysion.realtime.projection.store.Storage;
import io.elysion.realtime.projection.store.Storages;
import io.elysion.realtime.projection.store.StoreException;
import io.elysion.realtime.shared.board.Author;
import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.crdt.Replica;
import io.elysion.realtime.shared.crdt.Update;
import io.elysion.realtime.shared.log.BoardLog;
import io.elysion.realtime.shared.log.BoardScripts;
import io.elysion.realtime.shared.log.LogLifecycle;
import io.elysion.realtime.shared.port.BoardDeletedException;
import io.elysion.realtime.shared.port.BoardMissingException;
import io.elysion.realtime.shared.port.Documents;
import io.elysion.realtime.shared.redis.Redis;
import java.time.InstantSource;
import java.util.function.Supplier;

/** The projection side's answers to the command side. They run in the caller's process, whatever its role. */
public final class ProjectedDocuments implements Documents {
    private final Storages storages;
    private final BoardLog log;
    private final Reconciler reconciler;
    private final Parking parking;
    private final InstantSource clock;

    public ProjectedDocuments(Storages storages, BoardScripts scripts, Parking parking, InstantSource clock) {
        this.storages = storages;
        this.log = new BoardLog(scripts);
        this.reconciler = new Reconciler(storages, log, new LogLifecycle(scripts));
        this.parking = parking;
        this.clock = clock;
    }

    @Override
    public Reconciled reconcile(BoardId board, Author cause) {
        try (Author.Scope scope = cause.inLogs()) {
            Fold fold = reconciler.open(board, cause);
            try {
                return new Reconciled(fold.replica(), fold.head(), Redis.await(log.clientIds(board)));
            } catch (RuntimeException e) {
                fold.close();
                throw e;
            }
        }
    }

    @Override
    public Stored read(BoardId board, Author cause) {
        return storages.of(board).read(board, cause);
    }

    @Override
    public DirectSave save(BoardId board, Update state, String generation, long baseVersion, Author cause) {
        Storage storage = storages.of(board);
        Attempt attempt = new Attempt(storage, board, generation, cause, state, baseVersion);
        SaveResult result;
        try {
            result = Conflicts.retried(attempt);
        } catch (OtherGenerationException e) {
            return new DirectSave.Stale();
        } catch (StoreException e) {
            storage.store().countFailedSave();
            throw e;
        }
        return switch (result) {
            case SaveResult.Saved saved ->
                new DirectSave.Saved(saved.version(), clock.instant(), attempt.isUnion ? attempt.state : null);
            case SaveResult.Missing missing -> {
                storage.store().countFailedSave();
                throw new BoardMissingException();
            }
            case SaveResult.Deleted deleted -> throw new BoardDeletedException();
            // The edits wait for the log, whose projector parks them.
            case SaveResult.Refused refused -> throw new StoreException(refused.reason());
            case SaveResult.Conflict conflict -> throw Conflicts.endless();
        };
    }

    @Override
    public void park(BoardId board, String generation, Update state, String reason) {
        parking.park(board, generation, state, reason);
    }

    private static final class OtherGenerationException extends RuntimeException {}

    /** After a conflict, it holds the union for the next try. */
    private static final class Attempt implements Supplier<SaveResult> {
        private final Storage storage;
        private final BoardId board;
        private final String generation;
        private final Author cause;
        private Update state;
        private long version;
        private boolean isUnion;

        Attempt(Storage storage, BoardId board, String generation, Author cause, Update state, long version) {
            this.storage = storage;
            this.board = board;
            this.generation = generation;
            this.cause = cause;
            this.state = state;
            this.version = version;
        }

        @Override
        public SaveResult get() {
            SaveResult result = storage.store().save(board, new Save(state.bytes(), version, cause.requestId(), false));
            if (result instanceof SaveResult.Conflict conflict) {
                Stored stored = storage.open(conflict.stored());
                try (Replica union = stored.replica()) {
                    if (conflict.stored() != null && !stored.generation().equals(generation)) {
                        throw new OtherGenerationException();
                    }
                    union.merge(state);
                    state = union.state();
                    version = stored.version();
                    isUnion = true;
                }
            }
            return result;
        }
    }
}
