package io.elysion.realtime.shared.log;

import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.board.Namespace;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Which boards are due to be saved. A board's due time serves as its debounce, its retry delay and the expiry of a
 * claim, so no process keeps a timer for a board.
 */
public interface SaveQueue {
    /** How long a dead projector keeps a board from being saved. */
    Duration CLAIM_LIFETIME = Duration.ofSeconds(10);

    /** The right to save a board, until it expires. */
    record Claim(BoardId board, String token) {}

    /** A board's unsaved entries, the age of the oldest, why the last save failed, and whether the store finds it. */
    record Behind(
            BoardId board,
            long entries,
            Duration age,
            @Nullable String error,
            boolean isMissing) {}

    /** The boards that were due, and how long until the shard's next one is. */
    record Claimed(List<Claim> claims, Optional<Duration> nextDue) {}

    /**
     * Claims boards that are due.
     *
     * @param namespaces those that the caller has a store for
     */
    CompletableFuture<Claimed> claim(int shard, Set<Namespace> namespaces, int most);

    CompletableFuture<Boolean> extend(Claim claim);

    /**
     * Makes a board with unsaved entries due now.
     *
     * @param evenIfFailing whether to cut a retry delay short
     */
    CompletableFuture<Optional<Head>> hurry(BoardId board, boolean evenIfFailing);

    /** Records that the store holds everything up to the end of {@code folded}, trims the log, and ends the claim. */
    CompletableFuture<Boolean> saved(Claim claim, Head folded, long version);

    /** Ends the claim, and has the board looked at again after a delay. An error counts as a failed save. */
    CompletableFuture<Boolean> postpone(Claim claim, Duration delay, @Nullable String error);

    /** Every board that has unsaved entries, or that the store does not find. */
    CompletableFuture<List<Behind>> behind();
}
