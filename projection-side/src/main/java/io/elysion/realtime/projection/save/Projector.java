package io.elysion.realtime.projection.save;

import io.elysion.realtime.projection.compaction.Compactor;
import io.elysion.realtime.projection.fold.Fold;
import io.elysion.realtime.projection.fold.MissingBoards;
import io.elysion.realtime.projection.fold.Reconciler;
import io.elysion.realtime.projection.history.Archiver;
import io.elysion.realtime.projection.store.Save;
import io.elysion.realtime.projection.store.SaveResult;
import io.elysion.realtime.projection.store.Storage;
import io.elysion.realtime.projection.store.Storages;
import io.elysion.realtime.projection.store.StoreException;
import io.elysion.realtime.projection.store.StoredDocument;
import io.elysion.realtime.shared.board.Author;
import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.board.SaveTiming;
import io.elysion.realtime.shared.crdt.Replica;
import io.elysion.realtime.shared.log.BoardLog;
import io.elysion.realtime.shared.log.BoardScripts;
import io.elysion.realtime.shared.log.Head;
import io.elysion.realtime.shared.log.LogLifecycle;
import io.elysion.realtime.shared.log.LostPositionException;
import io.elysion.realtime.shared.log.Schedule;
import io.elysion.realtime.shared.port.BoardDeletedException;
import io.elysion.realtime.shared.port.BoardMissingException;
import io.elysion.realtime.shared.port.Documents;
import io.elysion.realtime.shared.port.StoreUnavailableException;
import io.elysion.realtime.shared.redis.Redis;
import io.elysion.realtime.shared.redis.RedisUnavailableException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Does the work of one claim: folds the board's new entries, saves the result, and tells the log. */
final class Projector {
    private static final Logger LOG = LoggerFactory.getLogger(Projector.class);

    private final Storages storages;
    private final BoardLog log;
    private final Schedule schedule;
    private final LogLifecycle lifecycle;
    private final Reconciler reconciler;
    private final MissingBoards missingBoards;
    private final FoldCache folds;
    private final Parking parking;
    private final Compactor compactor;
    private final Archiver archiver;

    Projector(
            Storages storages,
            BoardScripts scripts,
            Reconciler reconciler,
            FoldCache folds,
            Parking parking,
            Compactor compactor,
            Archiver archiver) {
        this.storages = storages;
        this.log = new BoardLog(scripts);
        this.schedule = new Schedule(scripts);
        this.lifecycle = new LogLifecycle(scripts);
        this.reconciler = reconciler;
        this.missingBoards = new MissingBoards(storages, lifecycle);
        this.folds = folds;
        this.parking = parking;
        this.compactor = compactor;
        this.archiver = archiver;
    }

    /** If Redis fails on the way, the claim expires and the board is taken up again. */
    void project(Schedule.Claim claim) {
        Head head = Redis.await(log.head(claim.board())).orElse(null);
        if (head == null || (head.unsavedEntries() == 0 && !head.compactionWanted() && !head.isMissing())) {
            giveBack(claim);
            return;
        }
        try (Author.Scope scope = head.cause().inLogs()) {
            try {
                project(claim, head);
            } catch (BoardDeletedException | LostPositionException e) {
                giveBack(claim);
            } catch (RedisUnavailableException e) {
                throw e;
            } catch (RuntimeException e) {
                failed(claim, head, e);
            }
        }
    }

    private void project(Schedule.Claim claim, Head head) {
        BoardId board = claim.board();
        // A missing board with nothing to save is here only to have the store read again.
        Fold fold = (head.isMissing() && head.unsavedEntries() == 0
                        ? Optional.<Fold>empty()
                        : folds.takeAdvancedTo(board, head))
                .orElseGet(() -> reconciler.open(board, head.cause(), stored -> archiver.beforeEntries(board, stored)));
        boolean isReusable = false;
        try {
            boolean isClean = fold.head().unsavedEntries() == 0 || !fold.isAheadOfStore();
            SaveResult result =
                    isClean ? new SaveResult.Saved(fold.version()) : Conflicts.retried(() -> save(board, fold));
            switch (result) {
                case SaveResult.Saved saved -> isReusable = saved(claim, fold, saved.version());
                case SaveResult.Refused refused -> park(claim, fold, refused.reason());
                case SaveResult.Missing missing -> throw missingBoards.missing(board);
                case SaveResult.Deleted deleted -> throw missingBoards.purge(board);
                case SaveResult.Conflict conflict -> throw Conflicts.endless();
            }
        } catch (StoreUnavailableException e) {
            isReusable = true;
            throw e;
        } finally {
            if (isReusable) {
                fold.forgetEntries();
                folds.put(board, fold);
            } else {
                fold.close();
            }
        }
    }

    /** After a conflict, the fold holds the union for the next try. */
    private SaveResult save(BoardId board, Fold fold) {
        Storage storage = storages.of(board);
        Author cause = fold.head().cause();
        byte[] state = fold.replica().state().bytes();
        SaveResult result = storage.store().save(board, new Save(state, fold.version(), cause.requestId(), false));
        if (result instanceof SaveResult.Conflict conflict && conflict.stored() == null) {
            // The head keeps its version until this works, so that a load still knows that the board was saved.
            result = storage.store().save(board, new Save(state, StoredDocument.NO_VERSION, cause.requestId(), false));
        }
        if (result instanceof SaveResult.Conflict conflict) {
            Documents.Stored stored = storage.open(conflict.stored());
            try (Replica theirs = stored.replica()) {
                if (conflict.stored() != null
                        && !stored.generation().equals(fold.head().generation())) {
                    parking.park(
                            board,
                            fold.head().generation(),
                            fold.replica().state(),
                            "The store holds another generation of the board");
                    throw new LostPositionException();
                }
                fold.logStoredVersion(
                        fold.replica().merge(theirs.diff(fold.replica().stateVector())), stored.version());
            }
        }
        return result;
    }

    /** Returns whether the fold is worth keeping. */
    private boolean saved(Schedule.Claim claim, Fold fold, long version) {
        fold.savedAs(version);
        archiver.afterSave(claim.board(), fold);
        if (!Redis.await(schedule.saved(claim, fold.head(), version))) {
            return false;
        }
        if (fold.head().compactionWanted()) {
            compactor.compact(claim.board(), fold);
            return false;
        }
        return true;
    }

    private void park(Schedule.Claim claim, Fold fold, String reason) {
        Head head = fold.head();
        if (!parking.parkNow(claim.board(), head.generation(), fold.replica().state(), reason)) {
            throw new StoreException(reason + ", and there is no room to park the board");
        }
        Redis.await(lifecycle.restart(
                claim.board(),
                head,
                new LogLifecycle.Restart(
                        LogLifecycle.Cause.REFUSED, reason, head.generation(), fold.version(), head.last(), null)));
        giveBack(claim);
    }

    private void giveBack(Schedule.Claim claim) {
        Redis.await(schedule.postpone(claim, Duration.ZERO, null));
    }

    private void failed(Schedule.Claim claim, Head head, RuntimeException failure) {
        Duration delay = SaveTiming.retryDelay(head.failures() + 1);
        // A board that was deleted fails for a day, which is reported once.
        if (!(failure instanceof BoardMissingException && head.isMissing() && head.failures() > 0)) {
            storages.of(claim.board()).store().countFailedSave();
            LOG.atError()
                    .addKeyValue("boardId", claim.board().name())
                    .addKeyValue("retryInMs", delay.toMillis())
                    .setCause(failure)
                    .log("Board could not be saved");
        }
        Redis.await(
                schedule.postpone(claim, delay, Objects.requireNonNullElse(failure.getMessage(), failure.toString())));
    }
}
