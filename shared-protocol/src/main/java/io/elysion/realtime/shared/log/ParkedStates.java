package io.elysion.realtime.shared.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.crdt.Update;
import io.elysion.realtime.shared.redis.Script;
import io.lettuce.core.Range;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * What could not be stored, kept for an operator: a stream per board, of whole states and of entries from a log that
 * had to restart.
 */
public final class ParkedStates {
    private static final Script PARK = BoardScripts.load("park");
    private static final Script DISCARD = BoardScripts.load("discard-parked");
    private static final long MAX_BYTES_PER_SHARD = 64L << 20;

    /** @param isState whether the update is a whole document, and not one entry of a log */
    public record Parked(String id, String generation, String reason, boolean isState, byte[] update) {

        public Instant at() {
            return Instant.ofEpochMilli(Long.parseLong(id.substring(0, id.indexOf('-'))));
        }
    }

    private final BoardScripts scripts;

    public ParkedStates(BoardScripts scripts) {
        this.scripts = scripts;
    }

    /** Parks a state in place of the parts that it contains. Answers false if the shard's budget has no room. */
    public CompletableFuture<Boolean> park(
            BoardId board, String generation, String reason, Update state, List<Parked> contained) {
        List<Object> arguments = new ArrayList<>(List.of(MAX_BYTES_PER_SHARD, generation, reason, state.bytes()));
        contained.forEach(part -> arguments.add(part.id()));
        return scripts.attempt(PARK, board, arguments.toArray());
    }

    /** Removes parts for good, and answers how many of them were there. */
    public CompletableFuture<Integer> discard(BoardId board, List<String> ids) {
        return scripts.run(DISCARD, board, ids.toArray()).thenApply(reply -> (int) reply.number(0));
    }

    public CompletableFuture<List<Parked>> of(BoardId board) {
        return scripts.redis()
                .call(redis -> redis.xrange(new Keys(board).of("parked"), Range.unbounded()))
                .thenApply(messages -> messages.stream()
                        .map(message -> parse(message.getId(), message.getBody()))
                        .toList());
    }

    /** The bytes parked for each board. */
    public CompletableFuture<Map<BoardId, Long>> sizes() {
        return Keys.overShards(shard -> scripts.redis()
                        .call(redis -> redis.hgetall(Keys.ofShard(shard, "parked")))
                        .thenApply(sizes -> List.copyOf(sizes.entrySet())))
                .thenApply(sizes -> sizes.stream()
                        .filter(size -> BoardId.tryParse(size.getKey()).isPresent())
                        .collect(Collectors.toMap(
                                size -> BoardId.parse(size.getKey()),
                                size -> Long.valueOf(new String(size.getValue(), UTF_8)))));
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
