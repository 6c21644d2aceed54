package io.elysion.realtime.projection.fold;

import static java.util.Objects.requireNonNull;

import io.elysion.realtime.projection.store.Storage;
import io.elysion.realtime.projection.store.Storages;
import io.elysion.realtime.shared.board.Author;
import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.crdt.Replica;
import io.elysion.realtime.shared.crdt.Update;
import io.elysion.realtime.shared.limit.SizeCheck;
import io.elysion.realtime.shared.log.BoardLog;
import io.elysion.realtime.shared.log.DamagedEntryException;
import io.elysion.realtime.shared.log.Entry;
import io.elysion.realtime.shared.log.Head;
import io.elysion.realtime.shared.log.LogLifecycle;
import io.elysion.realtime.shared.log.LostPositionException;
import io.elysion.realtime.shared.log.Position;
import io.elysion.realtime.shared.port.BoardDeletedException;
import io.elysion.realtime.shared.port.Documents;
import io.elysion.realtime.shared.port.StoreException;
import io.elysion.realtime.shared.runtime.Futures;
import io.elysion.realtime.shared.runtime.Retries;
import io.elysion.realtime.shared.runtime.Scheduler;
import io.github.resilience4j.retry.Retry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The one recovery. Opening a board, another generation in the store, a Redis that returns and a position that the log
 * does not know all come here: read the head, then the store, then the log, and repair the log if it must.
 */
public final class Reconciler {

    private record Sighting(Head head, boolean mayBeSaving) {}

    private final Storages storages;
    private final BoardLog log;
    private final LogLifecycle lifecycle;
    private final Seals seals;
    private final Positions positions;
    private final MissingBoards missingBoards;
    private final DeletedLogs deletedLogs;

    /** Each further attempt follows a step that someone else took meanwhile, or a repair of our own. */
    private final Retry startAgain;

    private final Retry awaitSave;

    public Reconciler(Storages storages, BoardLog log, LogLifecycle lifecycle, Scheduler scheduler) {
        this.startAgain = Retry.of(
                "reconcile",
                Retries.upTo(8, scheduler, attempt -> Duration.ofMillis(10))
                        .retryExceptions(LostPositionException.class)
                        .build());
        this.awaitSave = Retry.of(
                "await save",
                Retries.<Sighting>upTo(8, scheduler, attempt -> Duration.ofMillis(25))
                        .retryOnResult(Sighting::mayBeSaving)
                        .retryOnException(failure -> false)
                        .build());
        this.storages = storages;
        this.log = log;
        this.lifecycle = lifecycle;
        this.missingBoards = new MissingBoards(storages, log, lifecycle);
        this.deletedLogs = new DeletedLogs(storages, log, lifecycle);
        this.positions = new Positions(storages, log, lifecycle);
        this.seals = new Seals(storages, log, lifecycle, missingBoards, scheduler);
    }

    /** Blocks. The caller owns the fold. */
    public Fold open(BoardId board, Author cause, SizeCheck size) {
        return open(board, cause, size, fold -> {});
    }

    /** @param beforeEntries is shown the fold while it holds only the stored state */
    public Fold open(BoardId board, Author cause, SizeCheck size, Consumer<Fold> beforeEntries) {
        return open(board, Futures.await(log.head(board)), cause, size, beforeEntries);
    }

    /** Saves a round trip for a caller that has just read the head. */
    public Fold openAfter(BoardId board, Optional<Head> justRead, Author cause, SizeCheck size) {
        return open(board, justRead, cause, size, fold -> {});
    }

    private Fold open(
            BoardId board, Optional<Head> justRead, Author cause, SizeCheck size, Consumer<Fold> beforeEntries) {
        AtomicBoolean isFirst = new AtomicBoolean(true);
        try {
            return startAgain.executeSupplier(() -> attempt(
                    board,
                    isFirst.getAndSet(false) ? justRead : Futures.await(log.head(board)),
                    cause,
                    size,
                    beforeEntries));
        } catch (LostPositionException e) {
            throw new StoreException("The log kept moving on while the store was read", e);
        }
    }

    private Fold attempt(
            BoardId board, Optional<Head> justRead, Author cause, SizeCheck size, Consumer<Fold> beforeEntries) {
        Optional<Head> before =
                seals.headOnceUnsealed(board, justRead, cause, size).map(head -> unlessDeleted(board, head));
        long unsaved = before.map(Fold::growthUpTo).orElse(0L);
        size.admit(unsaved);
        SizeCheck withEntries = (bytes, inspection) -> size.admit(bytes + unsaved, inspection);
        Documents.Stored stored = before.isPresent()
                ? missingBoards.readSaved(board, before.get(), cause, withEntries)
                : storages.of(board).read(board, cause, withEntries);
        try {
            Head head = unlessDeleted(
                    board,
                    before.isEmpty()
                            ? Futures.await(lifecycle.create(
                                    board,
                                    stored.generation(),
                                    stored.version(),
                                    stored.savedAt(),
                                    storages.of(board).numberingAfter(stored)))
                            : isAllIn(stored, before.get()) ? before.get() : headAfterSaveOf(board, stored));
            if (stored.position() != null) {
                return positions.fold(board, stored, before, head, size, beforeEntries);
            }
            Head base = headOf(stored, before, head);
            if (head.mayBeRewound()) {
                throw base.saved().equals(head.saved())
                        ? positions.renumber(board, stored, head, size)
                        : new LostPositionException();
            }
            return fold(board, stored, base, head, size, beforeEntries);
        } catch (RuntimeException e) {
            stored.replica().close();
            throw e;
        }
    }

    /** Whether the store held all that the log did at that head, as for an idle board. The two then agree as they are. */
    private static boolean isAllIn(Documents.Stored stored, Head head) {
        return head.unsavedEntries() == 0
                && head.version() == stored.version()
                && head.generation().equals(stored.generation())
                && (stored.position() == null || stored.position().number() == head.savedPosition())
                && head.damage() == null
                && !head.mayBeRewound();
    }

    /** A projector notes its save in the head a moment after the store has it. That is no save by someone else. */
    private Head headAfterSaveOf(BoardId board, Documents.Stored stored) {
        return awaitSave
                .executeSupplier(() -> {
                    Head head = Futures.await(log.head(board)).orElseThrow(LostPositionException::new);
                    return new Sighting(
                            head,
                            stored.position() == null
                                    && head.unsavedEntries() > 0
                                    && head.version() + 1 == stored.version());
                })
                .head();
    }

    private Head unlessDeleted(BoardId board, Head head) {
        if (head.deleted()) {
            throw deletedLogs.confirmTombstone(board, head.generation())
                    ? new BoardDeletedException()
                    : new LostPositionException();
        }
        return head;
    }

    /** Of the heads from before and after the read of the store, the one that the stored state goes with. */
    private static Head headOf(Documents.Stored stored, Optional<Head> before, Head after) {
        if (after.seal() != null) {
            throw new LostPositionException();
        }
        if (after.version() == stored.version() && after.generation().equals(stored.generation())) {
            return after;
        }
        return before.filter(head -> head.start().equals(after.start()))
                .filter(head -> head.version() == stored.version() || head.version() == after.version())
                .orElseThrow(LostPositionException::new);
    }

    private Fold fold(
            BoardId board,
            Documents.Stored stored,
            Head base,
            Head head,
            SizeCheck size,
            Consumer<Fold> beforeEntries) {
        if (!stored.generation().equals(head.generation())) {
            throw restart(
                    board,
                    head,
                    new LogLifecycle.Restart(
                            LogLifecycle.Cause.REPLACED,
                            "The store holds another generation of the board",
                            stored.generation(),
                            stored.version(),
                            head.saved(),
                            null,
                            storages.of(board).numberingAfter(stored),
                            null));
        }
        boolean savedByOthers = stored.version() != base.version();
        Update storedState = savedByOthers && !stored.replica().stateVector().isEmpty()
                ? stored.replica().state()
                : null;
        Fold fold = new Fold(board, log, stored, base, base.saved());
        beforeEntries.accept(fold);
        String damage = advance(board, fold, base, head, size);
        // What was saved since that version is gone. Nodes that still hold it, and history, learn so from the restart.
        boolean isRewound = stored.version() < base.version();
        if (isRewound || damage != null) {
            fold.salvageUpTo(head.last());
            throw restart(
                    board,
                    head,
                    new LogLifecycle.Restart(
                            isRewound ? LogLifecycle.Cause.REWOUND : LogLifecycle.Cause.DAMAGED,
                            isRewound ? "The store holds an older version of the board" : requireNonNull(damage),
                            stored.generation(),
                            stored.version(),
                            fold.position(),
                            fold.isAheadOfStore() ? fold.replica().state() : null,
                            storages.of(board).numberingAfter(stored),
                            null));
        }
        if (savedByOthers) {
            fold.logStoredVersion(storedState, stored.version());
        }
        return fold;
    }

    /**
     * Returns what is wrong with the log, if something is. An entry counts as missing only if no save, restart or rewind
     * explains it, because starting the log again would drop the entries before it.
     */
    private @Nullable String advance(BoardId board, Fold fold, Head base, Head head, SizeCheck size) {
        try {
            fold.advanceTo(head, size);
            return head.damage();
        } catch (DamagedEntryException e) {
            return e.getMessage();
        } catch (LostPositionException e) {
            Head now = Futures.await(log.head(board)).orElseThrow(() -> e);
            if (now.saved().number() > fold.position().number()
                    || !now.start().equals(head.start())
                    || !now.isOpenAfter(head.last())
                    || !base.saved().equals(head.saved())
                    || wasRewound(board, fold.position(), head, now)) {
                throw e;
            }
            return "Log entry " + (fold.position().number() + 1) + " is missing";
        }
    }

    /** Redis can lose its newest entries and use their numbers again. The next entry is then there, but follows another. */
    private boolean wasRewound(BoardId board, Position reached, Head before, Head now) {
        List<Entry> next = new ArrayList<>();
        log.readAround(board, reached, new Position(reached.number() + 1, ""), next::add);
        return !next.isEmpty() && !now.last().equals(before.last());
    }

    /**
     * For a fold that holds more than the store, which was restored meanwhile. The log starts again with the difference, so
     * the restore takes back nothing that the fold had.
     */
    public LostPositionException startAgainWith(BoardId board, Fold fold, SizeCheck size) {
        Storage storage = storages.of(board);
        Documents.Stored stored = storage.read(board, fold.head().cause(), size);
        try (Replica replica = stored.replica()) {
            if (stored.version() >= fold.version()
                    || !stored.generation().equals(fold.head().generation())) {
                return new LostPositionException();
            }
            return restart(
                    board,
                    fold.head(),
                    new LogLifecycle.Restart(
                            LogLifecycle.Cause.REWOUND,
                            "The store holds an older version of the board",
                            stored.generation(),
                            stored.version(),
                            fold.position(),
                            fold.replica().diff(replica.stateVector()),
                            storage.numberingAfter(stored),
                            new LogLifecycle.Kept(List.of(), fold.position(), true)));
        }
    }

    /** Nodes that serve the board notice the new log, and append what they hold beyond it. */
    private LostPositionException restart(BoardId board, Head head, LogLifecycle.Restart restart) {
        if (Futures.await(lifecycle.restart(board, head, restart))) {
            Positions.report(board, head, restart);
        }
        return new LostPositionException();
    }
}
