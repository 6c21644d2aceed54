package io.elysion.realtime.shared.redislog;

import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.log.Head;
import io.elysion.realtime.shared.log.Leases;
import io.elysion.realtime.shared.log.Position;
import io.elysion.realtime.shared.redis.Script;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Keeps a board's leases in a sorted set, by expiry. */
final class RedisLeases implements Leases {

    private static final Script RENEW = BoardScripts.load("renew-lease");
    private static final Script RELEASE = BoardScripts.load("release-lease");
    private static final Script AGREE = BoardScripts.load("agree");
    private static final Script BLOCK = BoardScripts.load("block-compaction");

    private final BoardScripts scripts;

    RedisLeases(BoardScripts scripts) {
        this.scripts = scripts;
    }

    @Override
    public CompletableFuture<Optional<Head>> renew(BoardId board, String holder) {
        return scripts.run(RENEW, board, holder, LIFETIME.toMillis()).thenApply(Replies::head);
    }

    @Override
    public CompletableFuture<Optional<Head>> take(BoardId board, String holder) {
        return scripts.run(RENEW, board, holder, LIFETIME.toMillis(), "with rewind flag")
                .thenApply(Replies::head);
    }

    @Override
    public CompletableFuture<Boolean> agree(BoardId board, String holder, String generation, Position furthest) {
        return scripts.attempt(AGREE, board, holder, generation, furthest.number(), furthest.append());
    }

    @Override
    public CompletableFuture<Boolean> blockCompaction(BoardId board) {
        return scripts.attempt(BLOCK, board);
    }

    @Override
    public CompletableFuture<Boolean> release(BoardId board, String holder, Departure departure) {
        return scripts.attempt(RELEASE, board, holder, departure);
    }
}
