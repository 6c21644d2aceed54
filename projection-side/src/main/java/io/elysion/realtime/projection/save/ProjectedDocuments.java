package io.elysion.realtime.projection.save;

import io.elysion.realtime.projection.fold.Fold;
import io.elysion.realtime.projection.fold.Reconciler;
import io.elysion.realtime.projection.store.SaveResult;
import io.elysion.realtime.projection.store.Storage;
import io.elysion.realtime.projection.store.Storages;
import io.elysion.realtime.shared.board.Author;
import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.board.GenerationKey;
import io.elysion.realtime.shared.crdt.Replica;
import io.elysion.realtime.shared.crdt.Update;
import io.elysion.realtime.shared.limit.RareWarning;
import io.elysion.realtime.shared.limit.SizeCheck;
import io.elysion.realtime.shared.log.BoardLog;
import io.elysion.realtime.shared.log.ClientIds;
import io.elysion.realtime.shared.log.Head;
import io.elysion.realtime.shared.log.LogPorts;
import io.elysion.realtime.shared.log.TimedEdit;
import io.elysion.realtime.shared.port.BoardDeletedException;
import io.elysion.realtime.shared.port.BoardMissingException;
import io.elysion.realtime.shared.port.Documents;
import io.elysion.realtime.shared.port.StoreException;
import io.elysion.realtime.shared.runtime.Futures;
import io.elysion.realtime.shared.runtime.Scheduler;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.LoggerFactory;

/** The projection side's answers to the command side. They run in the caller's process, whatever its role. */
public final class ProjectedDocuments implements Documents {
    private static final RareWarning NOT_RETIRED = new RareWarning(LoggerFactory.getLogger(ProjectedDocuments.class));

    private final Storages storages;
    private final BoardLog log;
    private final Reconciler reconciler;
    private final Parking parking;
    private final Scheduler scheduler;

    private final MergingSave merging;
    private final SegmentSaves segments;

    public ProjectedDocuments(Storages storages, LogPorts ports, Parking parking, Scheduler scheduler) {
        this.storages = storages;
        this.log = ports.entries();
        this.reconciler = new Reconciler(storages, log, ports.lifecycle(), scheduler);
        this.merging = new MergingSave(storages, scheduler);
        this.segments = new SegmentSaves(storages, log, scheduler);
        this.parking = parking;
        this.scheduler = scheduler;
    }

    @Override
    public Reconciled reconcile(BoardId board, Optional<Head> head, Author cause, SizeCheck size) {
        try (Author.Scope scope = cause.inLogs()) {
            Fold fold = reconciler.openAfter(board, head, cause, size);
            try {
                ClientIds logged = fold.head().mayHaveClientIds()
                        ? Futures.await(log.clientIds(board))
                        : new ClientIds(Map.of(), Set.of());
                Map<Long, String> authors = new HashMap<>(fold.unsavedAuthors());
                authors.putAll(logged.authors());
                authors.putAll(fold.storedAuthors());
                Set<Long> retired =
                        new HashSet<>(retiredBefore(board, fold.head().generation()));
                retired.addAll(logged.retired());
                return new Reconciled(
                        fold.replica(), fold.head(), new ClientIds(authors, retired), fold.recentEntries());
            } catch (RuntimeException e) {
                fold.close();
                throw e;
            }
        }
    }

    @Override
    public boolean takesSegments(BoardId board) {
        return storages.of(board).store().takesSegments();
    }

    @Override
    public Stored read(BoardId board, Author cause, SizeCheck size) {
        return storages.of(board).read(board, cause, size);
    }

    @Override
    public DirectSave save(
            BoardId board, Update state, List<TimedEdit> edits, String generation, long baseVersion, Author cause) {
        Storage storage = storages.of(board);
        SegmentSaves.Direct direct;
        try {
            direct = storage.store().takesSegments()
                    ? segments.saveDirectly(board, state, edits, generation, cause)
                    : saveWhole(board, new Union(state, baseVersion), generation, cause);
        } catch (MergingSave.OtherGenerationException e) {
            return new DirectSave.Stale();
        } catch (StoreException e) {
            storage.store().countFailedSave();
            throw e;
        }
        return switch (direct.result()) {
            case SaveResult.Saved saved -> new DirectSave.Saved(saved.version(), scheduler.instant(), direct.union());
            case SaveResult.Missing missing -> {
                storage.store().countFailedSave();
                throw new BoardMissingException();
            }
            case SaveResult.Deleted deleted -> throw new BoardDeletedException();
            // The edits wait for the log, whose projector parks them.
            case SaveResult.Refused refused -> throw new StoreException(refused.reason());
            case SaveResult.Conflict conflict -> throw MergingSave.endlessConflicts();
            case SaveResult.Outdated outdated -> throw MergingSave.endlessConflicts();
        };
    }

    private SegmentSaves.Direct saveWhole(BoardId board, Union union, String generation, Author cause) {
        SaveResult result = merging.save(board, generation, cause, union);
        return new SegmentSaves.Direct(result, union.isMerged ? union.state : null);
    }

    @Override
    public Set<Long> retiredBefore(BoardId board, String generation) {
        return storages.of(board)
                .store()
                .tombstones()
                .filter(tombstones -> !generation.equals(GenerationKey.FIRST))
                .map(tombstones -> tombstones.retired(board))
                .orElse(Set.of());
    }

    @Override
    public void retire(BoardId board, Set<Long> clients) {
        Storage storage = storages.of(board);
        if (storage.isDeletable()) {
            scheduler.executeBlocking(() -> {
                try {
                    storage.tombstones().retire(board, clients);
                } catch (StoreException e) {
                    NOT_RETIRED
                            .next()
                            .addKeyValue("boardId", board.name())
                            .addKeyValue("reason", e.getMessage())
                            .log("The client ids of a deleted document's unsaved edits could not be stored");
                }
            });
        }
    }

    @Override
    public void park(BoardId board, String generation, Update state, String reason) {
        parking.park(board, generation, state, reason);
    }

    /** A node's state, and after a conflict its union with the stored one. */
    private static final class Union implements MergingSave.Source {
        private Update state;
        private long version;
        private boolean isMerged;

        Union(Update state, long version) {
            this.state = state;
            this.version = version;
        }

        @Override
        public Update state() {
            return state;
        }

        @Override
        public long version() {
            return version;
        }

        @Override
        public void mergeIn(Replica stored, long storedVersion) {
            stored.merge(state);
            state = stored.state();
            version = storedVersion;
            isMerged = true;
        }
    }
}
