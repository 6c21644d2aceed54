package io.elysion.realtime.shared.log;

import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.redis.Script;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** A node's proof that it serves a board. Presence misses silent clients, so compaction goes by these. */
public final class Leases {
    public static final Duration RENEW_EVERY = Duration.ofSeconds(5);

    private static final Duration LIFETIME = Duration.ofSeconds(30);
    private static final Script RENEW = BoardScripts.load("renew-lease");
    private static final Script RELEASE = BoardScripts.load("release-lease");
    private static final Script DOUBT = BoardScripts.load("doubt");

    private final BoardScripts scripts;

    public Leases(BoardScripts scripts) {
        this.scripts = scripts;
    }

    /** Takes or renews a lease, and reads the head in the same step. */
    public CompletableFuture<Optional<Head>> renew(BoardId board, String holder) {
        return scripts.run(RENEW, board, holder, LIFETIME.toMillis()).thenApply(Head::parse);
    }

    /** Keeps a board from being compacted for an hour, because a node that takes no leases may have it open. */
    public CompletableFuture<Boolean> doubt(BoardId board) {
        return scripts.attempt(DOUBT, board);
    }

    /** Why a node lets go of a board. Only an idle board may be rebuilt: the clients of any other are coming back. */
    public enum Departure {
        IDLE,
        IDLE_AND_LARGE,
        INTERRUPTED
    }

    public CompletableFuture<Boolean> release(BoardId board, String holder, Departure departure) {
        return scripts.attempt(RELEASE, board, holder, departure);
    }
}
