package io.elysion.realtime.projection.save;

import io.elysion.realtime.projection.fold.Fold;
import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.limit.MemoryBudget;
import io.elysion.realtime.shared.limit.Reservation;
import io.elysion.realtime.shared.limit.SizeCheck;
import io.elysion.realtime.shared.log.Head;
import io.elysion.realtime.shared.runtime.Scheduler;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps the folds of busy boards between saves. A fold is out of the cache while it is in use, so none is freed then. */
final class FoldCache implements AutoCloseable {
    private static final Duration KEEP_IDLE = Duration.ofSeconds(35);

    private final MemoryBudget memory;
    private final Scheduler scheduler;
    private final Map<BoardId, Kept> folds = new ConcurrentHashMap<>();

    private final class Kept implements Reservation.Holder {
        private final BoardId board;
        private final Fold fold;
        private final Reservation reservation;
        private final long encodedBytes;
        private final long since = scheduler.nanos();

        Kept(BoardId board, Fold fold, Reservation reservation) {
            this.board = board;
            this.fold = fold;
            this.reservation = reservation;
            this.encodedBytes = fold.replica().encodedBytes();
        }

        boolean take() {
            boolean isTaken = folds.remove(board, this);
            reservation.close();
            return isTaken;
        }

        @Override
        public void giveWay() {
            if (take()) {
                fold.close();
            }
        }
    }

    FoldCache(MemoryBudget memory, Scheduler scheduler) {
        this.memory = memory;
        this.scheduler = scheduler;
    }

    /** Nothing if there is no fold, or if the log no longer continues from it. */
    Optional<Fold> takeAdvancedTo(BoardId board, Head head, SizeCheck size) {
        Kept kept = folds.get(board);
        if (kept == null) {
            return Optional.empty();
        }
        // If the save must wait, the fold stays here, where it can still give way.
        size.admit(kept.encodedBytes + Fold.growthUpTo(head));
        if (!kept.take()) {
            return Optional.empty();
        }
        try {
            kept.fold.advanceTo(head, size);
            return Optional.of(kept.fold);
        } catch (RuntimeException e) {
            kept.fold.close();
            return Optional.empty();
        }
    }

    void put(BoardId board, Fold fold) {
        Reservation reservation =
                memory.forSpareCopy(fold.replica().memoryBytes()).orElse(null);
        if (reservation == null) {
            fold.close();
            return;
        }
        Kept kept = new Kept(board, fold, reservation);
        if (folds.putIfAbsent(board, kept) == null) {
            reservation.heldBy(kept);
        } else {
            reservation.close();
            fold.close();
        }
    }

    /** Frees the folds that have been idle for too long. */
    void expire() {
        folds.values().stream()
                .filter(kept -> scheduler.nanos() - kept.since >= KEEP_IDLE.toNanos())
                .forEach(Kept::giveWay);
    }

    @Override
    public void close() {
        folds.values().forEach(Kept::giveWay);
    }
}
