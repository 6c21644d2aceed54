package io.elysion.realtime.command.journal;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.limit.MemoryBudget;
import io.elysion.realtime.shared.limit.NoMemoryException;
import io.elysion.realtime.shared.limit.Reservation;
import io.elysion.realtime.shared.limit.SizeCheck;
import io.elysion.realtime.shared.runtime.Scheduler;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Function;

/** Reserves the memory for a node's loads. It remembers the size of a refused board, so that a retry reads nothing. */
final class LoadAdmission {
    /** A board may have been rebuilt meanwhile, so its size is looked up again after this time. */
    private static final Duration REMEMBER_FOR = Duration.ofMinutes(1);

    private record Size(long encoded, long inspection) {}

    private final MemoryBudget budget;
    private final Cache<BoardId, Size> refusedSizes;

    LoadAdmission(MemoryBudget budget, Scheduler scheduler) {
        this.budget = budget;
        this.refusedSizes = Caffeine.newBuilder()
                .maximumSize(10_000)
                .expireAfterWrite(REMEMBER_FOR)
                .ticker(scheduler::nanos)
                .executor(Runnable::run)
                .build();
    }

    /**
     * Runs a load. What the replica will take is reserved as the board's document, and the rest only while it runs.
     *
     * @throws NoMemoryException if it does not fit
     */
    <T> T load(BoardId board, Reservation document, Function<SizeCheck, T> load) {
        try (Reservation work = budget.forWork(0)) {
            SizeCheck reserve = (encoded, inspection) -> {
                document.growToLoad(2 * encoded);
                work.growTo(MemoryBudget.bytesToLoadOrSave(encoded, inspection) - 2 * encoded);
            };
            Size known = Objects.requireNonNullElse(refusedSizes.getIfPresent(board), new Size(1, 0));
            reserve.admit(known.encoded(), known.inspection());
            return load.apply((encoded, inspection) -> {
                try {
                    reserve.admit(encoded, inspection);
                } catch (NoMemoryException e) {
                    refusedSizes.put(board, new Size(encoded, inspection));
                    throw e;
                }
            });
        }
    }
}
