package io.elysion.realtime.projection.fold;

import io.elysion.realtime.projection.store.SaveResult;
import io.elysion.realtime.projection.store.Storage;
import io.elysion.realtime.projection.store.Storages;
import io.elysion.realtime.shared.board.Author;
import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.crdt.Replica;
import io.elysion.realtime.shared.limit.SizeCheck;
import io.elysion.realtime.shared.log.BoardLog;
import io.elysion.realtime.shared.log.Head;
import io.elysion.realtime.shared.log.LogLifecycle;
import io.elysion.realtime.shared.log.LostPositionException;
import io.elysion.realtime.shared.port.Documents;
import io.elysion.realtime.shared.runtime.Futures;
import io.elysion.realtime.shared.runtime.Scheduler;
import java.time.Duration;
import java.util.Optional;

/** Waits for a rebuild that is being saved, and settles one whose projector died or got no answer. */
final class Seals {
    private static final Duration POLL_INTERVAL = Duration.ofMillis(50);

    private final Storages storages;
    private final BoardLog log;
    private final LogLifecycle lifecycle;

    private final MissingBoards missingBoards;
    private final Scheduler scheduler;

    Seals(Storages storages, BoardLog log, LogLifecycle lifecycle, MissingBoards missingBoards, Scheduler scheduler) {
        this.scheduler = scheduler;
        this.missingBoards = missingBoards;
        this.storages = storages;
        this.log = log;
        this.lifecycle = lifecycle;
    }

    Optional<Head> headOnceUnsealed(BoardId board, Optional<Head> justRead, Author cause, SizeCheck size) {
        for (Optional<Head> head = justRead; ; head = Futures.await(log.head(board))) {
            Head.Seal seal = head.map(Head::seal).orElse(null);
            if (seal == null) {
                return head;
            }
            if (head.get().readAt().isAfter(seal.until())) {
                settle(board, head.get(), seal, cause, size);
                throw new LostPositionException();
            }
            scheduler.sleep(POLL_INTERVAL);
        }
    }

    private void settle(BoardId board, Head head, Head.Seal seal, Author cause, SizeCheck size) {
        Storage storage = storages.of(board);
        Documents.Stored stored = missingBoards.readSaved(board, head, cause, size);
        try (Replica unused = stored.replica()) {
            if (stored.generation().equals(seal.generation())) {
                Futures.await(lifecycle.unseal(board, seal.generation(), true, stored.version()));
            } else if (stored.version() != head.version()) {
                // Someone else has saved since, so the rebuild's own write can no longer land.
                Futures.await(lifecycle.unseal(board, seal.generation(), false, head.version()));
            } else if (storage.fence(board, stored, cause) instanceof SaveResult.Saved fence) {
                Futures.await(lifecycle.unseal(board, seal.generation(), false, fence.version()));
            }
        }
    }
}
