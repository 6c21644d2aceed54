package io.elysion.realtime.shared.redislog;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.board.Namespaces;
import io.elysion.realtime.shared.log.Keys;
import io.elysion.realtime.shared.redis.Redis;
import io.elysion.realtime.shared.redis.Script;
import io.lettuce.core.ZRange;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** The boards that were read from a store or saved lately, with their stored sizes. It serves operators only. */
public final class BoardIndex {
    private static final Script NOTE = BoardScripts.load("index");

    /** Keeps each read short for Redis. */
    private static final int MAX_LISTED_PER_SHARD = 10_000;

    private static final long DELETED = -1;

    /** @param activeAt its last save, or else its first load */
    public record Listed(BoardId board, Instant activeAt) {}

    private final Redis redis;
    private final Namespaces namespaces;
    private final Duration retention;

    public BoardIndex(Redis redis, Namespaces namespaces, Duration retention) {
        this.namespaces = namespaces;
        this.redis = redis;
        this.retention = retention;
    }

    public void loaded(BoardId board, long bytes) {
        var unused = note(board, bytes, false);
    }

    public void saved(BoardId board, long bytes) {
        var unused = note(board, bytes, true);
    }

    public CompletableFuture<?> deleted(BoardId board) {
        return note(board, DELETED, false);
    }

    /** Loads and saves do not wait for a note, since the next save makes up for one that is lost. */
    private CompletableFuture<?> note(BoardId board, long bytes, boolean wasSaved) {
        int shard = new Keys(board).shard();
        return redis.run(
                NOTE,
                List.of(Keys.ofShard(shard, "boards"), Keys.ofShard(shard, "sizes")),
                List.of(board, bytes, wasSaved, retention.toMillis()));
    }

    /** The most recently active of each shard, in no order. */
    public CompletableFuture<List<Listed>> boards() {
        return Keys.overShards(shard -> redis.call(commands -> commands.zrangeWithScores(
                        Keys.ofShard(shard, "boards"), ZRange.byIndex(-MAX_LISTED_PER_SHARD, -1)))
                .thenApply(boards -> boards.stream()
                        .flatMap(board -> idOf(board.getValue())
                                .map(id -> new Listed(id, Instant.ofEpochMilli((long) board.getScore()))))
                        .toList()));
    }

    public CompletableFuture<Optional<Long>> sizeOf(BoardId board) {
        String sizes = Keys.ofShard(new Keys(board).shard(), "sizes");
        return redis.call(commands -> commands.zscore(sizes, board.toString().getBytes(UTF_8)))
                .thenApply(size -> Optional.ofNullable(size).map(Double::longValue));
    }

    /** The sizes of the boards that are at least this large. */
    public CompletableFuture<List<Map.Entry<BoardId, Long>>> atLeast(long bytes) {
        return Keys.overShards(shard -> redis.call(commands -> commands.zrangeWithScores(
                        Keys.ofShard(shard, "sizes"), ZRange.byScore((double) bytes, Double.POSITIVE_INFINITY)))
                .thenApply(boards -> boards.stream()
                        .flatMap(board -> idOf(board.getValue()).map(id -> Map.entry(id, (long) board.getScore())))
                        .toList()));
    }

    private Stream<BoardId> idOf(byte[] member) {
        return namespaces.parse(new String(member, UTF_8)).stream();
    }
}
