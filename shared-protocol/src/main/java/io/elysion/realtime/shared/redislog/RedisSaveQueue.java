package io.elysion.realtime.shared.redislog;

import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.board.Namespace;
import io.elysion.realtime.shared.log.Head;
import io.elysion.realtime.shared.log.Keys;
import io.elysion.realtime.shared.log.Position;
import io.elysion.realtime.shared.log.SaveQueue;
import io.elysion.realtime.shared.redis.Script;
import io.elysion.realtime.shared.redis.ScriptReply;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Keeps each shard's boards in one sorted set, by due time. */
final class RedisSaveQueue implements SaveQueue {

    private static final Script CLAIM = BoardScripts.load("claim");
    private static final Script EXTEND = BoardScripts.load("extend-claim");
    private static final Script HURRY = BoardScripts.load("hurry");
    private static final Script SAVED = BoardScripts.load("saved");
    private static final Script POSTPONE = BoardScripts.load("postpone");
    private static final Script BEHIND = BoardScripts.load("behind");

    private final BoardScripts scripts;

    RedisSaveQueue(BoardScripts scripts) {
        this.scripts = scripts;
    }

    @Override
    public CompletableFuture<Claimed> claim(int shard, Set<Namespace> namespaces, int most) {
        String token = Position.newAppendId();
        List<Object> arguments = new ArrayList<>(List.of(token, CLAIM_LIFETIME.toMillis(), most));
        namespaces.forEach(namespace -> arguments.add(namespace.label()));
        return scripts.redis()
                .run(CLAIM, shardKeys(shard), arguments)
                .thenApply(reply -> new Claimed(
                        boardsOf(reply.array(0)).stream()
                                .map(board -> new Claim(board, token))
                                .toList(),
                        reply.number(1) < 0 ? Optional.empty() : Optional.of(Duration.ofMillis(reply.number(1)))));
    }

    @Override
    public CompletableFuture<Boolean> extend(Claim claim) {
        return scripts.attempt(EXTEND, claim.board(), claim.token(), CLAIM_LIFETIME.toMillis());
    }

    @Override
    public CompletableFuture<Optional<Head>> hurry(BoardId board, boolean evenIfFailing) {
        return scripts.run(HURRY, board, evenIfFailing).thenApply(Replies::head);
    }

    @Override
    public CompletableFuture<Boolean> saved(Claim claim, Head folded, long version) {
        return scripts.attempt(
                SAVED,
                claim.board(),
                claim.token(),
                folded.last().number(),
                folded.last().append(),
                folded.bytes(),
                version,
                folded.compactionWanted());
    }

    @Override
    public CompletableFuture<Boolean> postpone(Claim claim, Duration delay, @Nullable String error) {
        return scripts.attempt(POSTPONE, claim.board(), claim.token(), delay.toMillis(), Objects.toString(error, ""));
    }

    @Override
    public CompletableFuture<List<Behind>> behind() {
        return Keys.overShards(shard -> scripts.redis()
                .run(BEHIND, shardKeys(shard), List.of(Keys.ofShard(shard, "head:")))
                .thenApply(reply -> IntStream.range(0, reply.size())
                        .mapToObj(reply::array)
                        .flatMap(row -> scripts.namespaces().parse(row.text(0)).stream()
                                .map(board -> new Behind(
                                        board,
                                        row.number(1),
                                        Duration.ofMillis(row.number(2)),
                                        Replies.unlessEmpty(row.text(3)),
                                        row.number(4) == 1)))
                        .toList()));
    }

    private static List<String> shardKeys(int shard) {
        return List.of(Keys.ofShard(shard, "due"), Keys.ofShard(shard, "claims"));
    }

    private List<BoardId> boardsOf(ScriptReply names) {
        return IntStream.range(0, names.size())
                .mapToObj(i -> scripts.namespaces().parse(names.text(i)).orElseThrow())
                .toList();
    }
}
