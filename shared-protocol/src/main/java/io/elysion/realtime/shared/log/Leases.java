package io.elysion.realtime.shared.log;

import io.elysion.realtime.shared.board.BoardId;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** A node's proof that it serves a board. Presence misses silent clients, so compaction goes by leases. */
public interface Leases {
    Duration RENEW_EVERY = Duration.ofSeconds(5);
    Duration LIFETIME = Duration.ofSeconds(30);

    /** Why a node lets go of a board. Only an idle board is rebuilt for that: the clients of any other are coming back. */
    enum Departure {
        IDLE,
        IDLE_AND_LARGE,
        INTERRUPTED
    }

    /** Takes or renews a lease, and reads the head in the same step. */
    CompletableFuture<Optional<Head>> renew(BoardId board, String holder);

    /** Like {@link #renew}, before a load. As with {@link BoardLog#head}, the head tells whether it may be rewound. */
    CompletableFuture<Optional<Head>> take(BoardId board, String holder);

    /** The holder takes no edits during this pause. Answers false if that has ended, or the log lacks the position. */
    CompletableFuture<Boolean> agree(BoardId board, String holder, String generation, Position furthest);

    /** Keeps a board from being compacted for an hour, because a server that takes no leases may have it open. */
    CompletableFuture<Boolean> blockCompaction(BoardId board);

    CompletableFuture<Boolean> release(BoardId board, String holder, Departure departure);
}
