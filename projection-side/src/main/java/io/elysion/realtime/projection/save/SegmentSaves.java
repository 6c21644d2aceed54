package io.elysion.realtime.projection.save;

import static java.util.Objects.requireNonNull;

import io.elysion.realtime.projection.fold.Fold;
import io.elysion.realtime.projection.segment.PackedSegment;
import io.elysion.realtime.projection.store.Addition;
import io.elysion.realtime.projection.store.SaveResult;
import io.elysion.realtime.projection.store.SegmentStore;
import io.elysion.realtime.projection.store.Storage;
import io.elysion.realtime.projection.store.Storages;
import io.elysion.realtime.projection.store.StoredDocument;
import io.elysion.realtime.shared.board.Author;
import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.board.Generations;
import io.elysion.realtime.shared.crdt.Change;
import io.elysion.realtime.shared.crdt.Replica;
import io.elysion.realtime.shared.crdt.Update;
import io.elysion.realtime.shared.limit.SizeCheck;
import io.elysion.realtime.shared.log.BoardLog;
import io.elysion.realtime.shared.log.Edit;
import io.elysion.realtime.shared.log.Entry;
import io.elysion.realtime.shared.log.Head;
import io.elysion.realtime.shared.log.Numbering;
import io.elysion.realtime.shared.log.Position;
import io.elysion.realtime.shared.log.TimedEdit;
import io.elysion.realtime.shared.port.BoardDeletedException;
import io.elysion.realtime.shared.port.Documents;
import io.elysion.realtime.shared.runtime.Futures;
import io.elysion.realtime.shared.runtime.Retries;
import io.elysion.realtime.shared.runtime.Scheduler;
import io.github.resilience4j.retry.Retry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The saves to a store that takes segments: of a log's entries, and of edits that no log has numbered. */
final class SegmentSaves {
    private static final int DIRECT_TRIES = 5;

    private final Storages storages;
    private final BoardLog log;
    private final Scheduler scheduler;
    private final Retry whileOutdated;

    /** @param union what was stored, if it holds more than the caller's state */
    record Direct(SaveResult result, @Nullable Update union) {}

    SegmentSaves(Storages storages, BoardLog log, Scheduler scheduler) {
        this.storages = storages;
        this.log = log;
        this.scheduler = scheduler;
        // The jitter keeps two savers from overtaking each other in turn.
        this.whileOutdated = Retry.of(
                "outdated",
                Retries.<Direct>upTo(
                                DIRECT_TRIES,
                                scheduler,
                                attempt -> Duration.ofMillis(scheduler.random().nextInt(10, 30)))
                        .retryOnResult(direct -> direct.result() instanceof SaveResult.Outdated)
                        .retryOnException(failure -> false)
                        .build());
    }

    /** Saves the entries that the store lacks, under their numbers in the log. Even one that changed nothing is history. */
    SaveResult save(BoardId board, Fold fold) {
        if (fold.stored().equals(fold.position())) {
            return new SaveResult.Saved(fold.version());
        }
        Head head = fold.head();
        Map<Long, String> authors = new HashMap<>(fold.unsavedAuthors());
        // Release 0.1.0 started this log, and kept the authors of its saved entries only in Redis.
        if (head.follows() == null) {
            authors.putAll(Futures.await(log.clientIds(board)).authors());
        }
        return storages.of(board)
                .store()
                .append(
                        board,
                        new Addition(
                                fold.version(),
                                head.positionAt(fold.stored()),
                                head.generation(),
                                fold.unsavedSegments(),
                                authors,
                                fold.replica()));
    }

    /**
     * Saves a node's state without its log. Each of the edits that the store lacks becomes an entry, and whatever else
     * the state holds becomes one more, without a user.
     *
     * @throws MergingSave.OtherGenerationException if the store holds another generation
     */
    Direct saveDirectly(BoardId board, Update state, List<TimedEdit> edits, String generation, Author cause) {
        return whileOutdated.executeSupplier(() -> {
            Storage storage = storages.of(board);
            Documents.Stored stored = storage.read(board, cause, SizeCheck.NONE);
            try (Replica replica = stored.replica()) {
                if (Generations.wasDeletedBetween(generation, stored.generation())) {
                    throw new BoardDeletedException();
                }
                boolean isNew = stored.version() == StoredDocument.NO_VERSION;
                if (!isNew && !stored.generation().equals(generation)) {
                    throw new MergingSave.OtherGenerationException();
                }
                Map<Long, String> authors = new HashMap<>();
                List<TimedEdit> added = new ArrayList<>();
                for (TimedEdit each : edits) {
                    Update update = Update.scan(each.edit().update());
                    if (replica.inspect(update) instanceof Change change) {
                        authors.putAll(each.edit().newAuthorsIn(update, replica));
                        // A client that reconnected may have given part of it to another node, which saved first.
                        added.add(new TimedEdit(each.at(), each.edit().withUpdate(replica.apply(change))));
                    }
                }
                Update rest = replica.merge(state);
                if (rest != null || (isNew && added.isEmpty())) {
                    added.add(new TimedEdit(scheduler.instant(), Edit.recovered(rest == null ? state : rest)));
                }
                long position = requireNonNull(stored.position()).number();
                List<PackedSegment> segments = numberedAfter(Numbering.above(position, scheduler.instant()), added);
                SaveResult result = storage.store()
                        .append(
                                board,
                                new Addition(stored.version(), position, generation, segments, authors, replica));
                Update union = replica.state();
                return new Direct(result, Arrays.equals(union.bytes(), state.bytes()) ? null : union);
            }
        });
    }

    static List<PackedSegment> numberedAfter(long number, List<TimedEdit> edits) {
        List<Entry> entries = new ArrayList<>();
        for (TimedEdit each : edits) {
            entries.add(new Entry(
                    new Position(number + entries.size() + 1, SegmentStore.NO_APPEND),
                    SegmentStore.NO_APPEND,
                    each.at(),
                    each.edit()));
        }
        return PackedSegment.of(entries);
    }
}
