package io.elysion.realtime.command.journal;

import io.elysion.realtime.command.door.BoardEndedException;
import io.elysion.realtime.command.door.Ending;
import io.elysion.realtime.command.mailbox.Mailbox;
import io.elysion.realtime.shared.board.Author;
import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.board.SaveTiming;
import io.elysion.realtime.shared.crdt.Replica;
import io.elysion.realtime.shared.crdt.StateVector;
import io.elysion.realtime.shared.crdt.Update;
import io.elysion.realtime.shared.limit.Job;
import io.elysion.realtime.shared.limit.MemoryBudget;
import io.elysion.realtime.shared.port.BoardDeletedException;
import io.elysion.realtime.shared.port.BoardMissingException;
import io.elysion.realtime.shared.port.Documents;
import io.elysion.realtime.shared.redis.Redis;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A degraded board's own way to the store, on the schedule that the projectors would keep. */
final class DirectStore {
    private static final Logger LOG = LoggerFactory.getLogger(DirectStore.class);

    interface Host {
        /** Takes in what the store holds beyond the replica. */
        void absorb(Update stored);

        void foundOtherGeneration();

        void foundDeleted();

        void foundMissing();
    }

    private final BoardId board;
    private final SaveTiming timing;
    private final Documents documents;
    private final StoreTurns turns;
    private final MemoryBudget memory;
    private final Mailbox mailbox;
    private final SaveProgress progress;
    private final Host host;
    private final List<CompletableFuture<Boolean>> waiting = new ArrayList<>();

    private Author cause = Author.SERVER;
    private long seenChanges = -1;
    private long changedAt;
    private long unsavedSince;
    private long retryAt;
    private int failures;
    private boolean isTiming;
    private boolean isHurried;
    private boolean isSaving;
    private boolean isWaking;
    private boolean isClosed;

    DirectStore(
            BoardId board,
            SaveTiming timing,
            Facilities facilities,
            Mailbox mailbox,
            SaveProgress progress,
            Host host) {
        this.board = board;
        this.timing = timing;
        this.documents = facilities.documents();
        this.turns = facilities.storeTurns();
        this.memory = facilities.memory();
        this.mailbox = mailbox;
        this.progress = progress;
        this.host = host;
    }

    void causedBy(Author author) {
        cause = author;
    }

    void hurry() {
        isHurried = true;
    }

    /** Completes once the store holds the document as it is now. It cuts a retry delay short. */
    CompletableFuture<Boolean> saveNow() {
        CompletableFuture<Boolean> saved = new CompletableFuture<>();
        waiting.add(saved);
        return saved;
    }

    boolean isAwaited() {
        return !waiting.isEmpty();
    }

    void saveIfDue(LiveDocument document) {
        if (isSaving) {
            return;
        }
        if (progress.isSaved(document)) {
            isTiming = false;
            isHurried = false;
            takeWaiting().forEach(saved -> saved.complete(true));
            return;
        }
        long wait = dueAt(document) - mailbox.nanos();
        if (wait <= 0 || isAwaited()) {
            save(document);
        } else if (!isWaking) {
            isWaking = true;
            mailbox.schedule(Duration.ofNanos(wait), () -> isWaking = false);
        }
    }

    private long dueAt(LiveDocument document) {
        long now = mailbox.nanos();
        if (seenChanges != document.changes()) {
            seenChanges = document.changes();
            changedAt = now;
        }
        if (!isTiming) {
            isTiming = true;
            unsavedSince = now;
        }
        if (failures > 0) {
            return retryAt;
        }
        return isHurried
                ? now
                : Math.min(
                        changedAt + timing.debounce().toNanos(),
                        unsavedSince + timing.maxWait().toNanos());
    }

    private void save(LiveDocument document) {
        isSaving = true;
        isTiming = false;
        isHurried = false;
        List<CompletableFuture<Boolean>> served = takeWaiting();
        long bytes = document.replica().memoryBytes();
        Author author = cause;
        mailbox.offload(
                () -> turns.inTurn(() -> memory.run(() -> {
                    // An outage makes all boards save at once, and their encoded states together would not fit the
                    // heap.
                    Job.current().ifPresent(job -> job.awaitTurn(bytes));
                    Encoded encoded = Redis.await(CompletableFuture.supplyAsync(() -> encode(document), mailbox));
                    return new Attempt(
                            encoded.changes(),
                            documents.save(board, encoded.state(), document.generation(), encoded.version(), author));
                })),
                attempt -> {
                    isSaving = false;
                    failures = 0;
                    if (attempt.result() instanceof Documents.DirectSave.Saved saved) {
                        served.forEach(future -> future.complete(true));
                        if (!isClosed) {
                            stored(document, attempt.changes(), saved);
                        }
                    } else {
                        served.forEach(future -> future.completeExceptionally(new BoardEndedException(Ending.STALE)));
                        host.foundOtherGeneration();
                    }
                },
                failure -> {
                    isSaving = false;
                    served.forEach(future -> future.completeExceptionally(failure));
                    failed(failure, author);
                });
    }

    private record Encoded(Update state, long changes, long version) {}

    private record Attempt(long changes, Documents.DirectSave result) {}

    private Encoded encode(LiveDocument document) {
        if (isClosed) {
            throw new BoardEndedException(Ending.UNAVAILABLE);
        }
        return new Encoded(document.replica().state(), document.changes(), progress.version());
    }

    private void stored(LiveDocument document, long changes, Documents.DirectSave.Saved saved) {
        boolean isCurrent = document.changes() == changes;
        if (saved.union() != null) {
            host.absorb(saved.union());
        }
        progress.stored(isCurrent ? document.changes() : changes);
        progress.sawVersion(saved.version(), saved.at(), false);
    }

    private void failed(Throwable failure, Author author) {
        if (failure instanceof BoardDeletedException) {
            host.foundDeleted();
            return;
        }
        if (isClosed) {
            return;
        }
        if (failure instanceof BoardMissingException) {
            host.foundMissing();
        }
        progress.failed();
        retryAt = mailbox.nanos() + SaveTiming.retryDelay(++failures).toNanos();
        try (Author.Scope scope = author.inLogs()) {
            LOG.atError().addKeyValue("boardId", board.name()).setCause(failure).log("Board could not be saved");
        }
    }

    /** Takes in what other nodes have saved meanwhile. */
    void refresh(LiveDocument document, Author author, Runnable then, Consumer<Throwable> onFailure) {
        StateVector held = document.replica().stateVector();
        mailbox.offload(
                () -> turns.inTurn(() -> memory.run(() -> {
                    Documents.Stored stored = documents.read(board, author);
                    try (Replica replica = stored.replica()) {
                        // A store that finds no document says nothing about the generation.
                        return stored.version() == 0 || stored.generation().equals(document.generation())
                                ? Optional.of(replica.diff(held))
                                : Optional.<Update>empty();
                    }
                })),
                state -> {
                    if (state.isEmpty()) {
                        host.foundOtherGeneration();
                    } else if (!isClosed) {
                        host.absorb(state.get());
                        then.run();
                    }
                },
                onFailure);
    }

    private List<CompletableFuture<Boolean>> takeWaiting() {
        List<CompletableFuture<Boolean>> taken = List.copyOf(waiting);
        waiting.clear();
        return taken;
    }

    void close() {
        isClosed = true;
    }
}
