package io.elysion.realtime.shared.redislog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.crdt.Update;
import io.elysion.realtime.shared.log.Keys;
import io.elysion.realtime.shared.log.ParkedStates;
import io.elysion.realtime.shared.redis.Script;
import io.lettuce.core.Range;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Keeps each board's parts in a stream that never expires. */
final class RedisParkedStates implements ParkedStates {
    private static final Script PARK = BoardScripts.load("park");
    private static final Script DISCARD = BoardScripts.load("discard-parked");
    private static final long MAX_BYTES_PER_SHARD = 64L << 20;

    private final BoardScripts scripts;

    RedisParkedStates(BoardScripts scripts) {
        this.scripts = scripts;
    }

    @Override
    public CompletableFuture<Boolean> park(
            BoardId board, String generation, String reason, Update state, List<Parked> contained) {
        List<Object> arguments = new ArrayList<>(List.of(MAX_BYTES_PER_SHARD, generation, reason, state.bytes()));
        contained.forEach(part -> arguments.add(part.id()));
        return scripts.attempt(PARK, board, arguments.toArray());
    }

    @Override
    public CompletableFuture<Integer> discard(BoardId board, List<String> ids) {
        return scripts.run(DISCARD, board, ids.toArray()).thenApply(reply -> (int) reply.number(0));
    }

    @Override
    public CompletableFuture<List<Parked>> of(BoardId board) {
        return scripts.redis()
                .call(redis -> redis.xrange(new Keys(board).of("parked"), Range.unbounded()))
                .thenApply(messages -> messages.stream()
                        .map(message -> parse(message.getId(), message.getBody()))
                        .toList());
    }

    @Override
    public CompletableFuture<Map<BoardId, Long>> sizes() {
        return Keys.overShards(shard -> scripts.redis()
                        .call(redis -> redis.hgetall(Keys.ofShard(shard, "parked")))
                        .thenApply(sizes -> List.copyOf(sizes.entrySet())))
                .thenApply(sizes -> sizes.stream()
                        .flatMap(size -> scripts.namespaces().parse(size.getKey()).stream()
                                .map(board -> Map.entry(board, Long.valueOf(new String(size.getValue(), UTF_8)))))
                        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    }

    private static Parked parse(String id, Map<String, byte[]> fields) {
        Function<String, String> text = name -> new String(requireNonNull(fields.get(name)), UTF_8);
        return new Parked(
                id,
                text.apply("generation"),
                text.apply("reason"),
                text.apply("kind").equals("state"),
                requireNonNull(fields.get("update")));
    }
}
