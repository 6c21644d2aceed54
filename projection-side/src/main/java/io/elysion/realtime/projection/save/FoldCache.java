package io.elysion.realtime.projection.save;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.elysion.realtime.projection.fold.Fold;
import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.limit.Job;
import io.elysion.realtime.shared.limit.MemoryBudget;
import io.elysion.realtime.shared.log.Head;
import io.elysion.realtime.shared.runtime.Scheduler;
import java.time.Duration;
import java.util.Iterator;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Keeps the folds of busy boards between saves. A fold is out of the cache while it is in use, so none is freed then. */
final class FoldCache implements AutoCloseable {
    private static final Duration KEEP_IDLE = Duration.ofSeconds(35);

    private final MemoryBudget memory;
    private final Cache<BoardId, Kept> folds;

    private record Kept(Fold fold, long bytes) {}

    FoldCache(MemoryBudget memory, Scheduler scheduler) {
        this.memory = memory;
        folds = Caffeine.newBuilder()
                .maximumWeight(memory.total() >> 10)
                .<BoardId, Kept>weigher((board, kept) -> (int) (kept.bytes() >> 10) + 16)
                .expireAfterWrite(KEEP_IDLE)
                .ticker(scheduler::nanos)
                .executor(Runnable::run)
                .evictionListener(
                        (board, kept, cause) -> requireNonNull(kept).fold().close())
                .build();
        memory.dropCopiesWith(this::dropUntil);
    }

    /** Nothing if there is no fold, or if the log no longer continues from it. */
    Optional<Fold> takeAdvancedTo(BoardId board, Head head) {
        Kept waiting = folds.getIfPresent(board);
        if (waiting != null) {
            // While it waits in the cache, it can still be dropped to make room.
            Job.current().ifPresent(job -> job.awaitTurn(waiting.bytes()));
        }
        Fold fold = take(board).orElse(null);
        if (fold == null) {
            return Optional.empty();
        }
        try {
            fold.advanceTo(head);
            return Optional.of(fold);
        } catch (RuntimeException e) {
            fold.close();
            return Optional.empty();
        }
    }

    void put(BoardId board, Fold fold) {
        if (folds.asMap().putIfAbsent(board, new Kept(fold, fold.replica().memoryBytes())) != null) {
            fold.close();
        }
        memory.makeRoom(0);
    }

    /** Frees the folds that have been idle for too long. */
    void expire() {
        folds.cleanUp();
    }

    private Optional<Fold> take(BoardId board) {
        return Optional.ofNullable(folds.asMap().remove(board)).map(Kept::fold);
    }

    /** A second caller waits until the first has freed what it took. */
    private synchronized void dropUntil(BooleanSupplier isEnough) {
        for (Iterator<BoardId> boards = folds.asMap().keySet().iterator();
                boards.hasNext() && !isEnough.getAsBoolean(); ) {
            take(boards.next()).ifPresent(Fold::close);
        }
    }

    @Override
    public void close() {
        dropUntil(() -> false);
    }
}
