package io.elysion.realtime.shared.log;

import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.board.Namespace;
import io.elysion.realtime.shared.redis.Reply;
import io.elysion.realtime.shared.redis.Script;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Which boards are due to be saved. Each shard has one sorted set, whose scores serve as debounce, retry delay and
 * lease, so no process keeps a timer for a board.
 */
public final class Schedule {
    /** How long a dead projector keeps a board from being saved. */
    public static final Duration CLAIM_LIFETIME = Duration.ofSeconds(10);

    private static final Script CLAIM = BoardScripts.load("claim");
    private static final Script EXTEND = BoardScripts.load("extend-claim");
    private static final Script HURRY = BoardScripts.load("hurry");
    private static final Script SAVED = BoardScripts.load("saved");
    private static final Script POSTPONE = BoardScripts.load("postpone");
    private static final Script BEHIND = BoardScripts.load("behind");

    /** The right to save a board, until it expires. */
    public record Claim(BoardId board, String token) {}

    /** A board's unsaved entries, the age of the oldest, and why the last save failed. */
    public record Behind(
            BoardId board,
            long entries,
            Duration age,
            @Nullable String error,
            boolean isMissing) {}

    /** The boards that were due, and how long until the shard's next one is. */
    public record Claimed(List<Claim> claims, Optional<Duration> nextDue) {}

    private final BoardScripts scripts;

    public Schedule(BoardScripts scripts) {
        this.scripts = scripts;
    }

    /**
     * Claims boards that are due.
     *
     * @param namespaces those that the caller has a store for
     */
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

    public CompletableFuture<Boolean> extend(Claim claim) {
        return scripts.attempt(EXTEND, claim.board(), claim.token(), CLAIM_LIFETIME.toMillis());
    }

    /**
     * Makes a board with unsaved entries due now.
     *
     * @param evenIfFailing whether to cut a retry delay short
     */
    public CompletableFuture<Optional<Head>> hurry(BoardId board, boolean evenIfFailing) {
        return scripts.run(HURRY, board, evenIfFailing).thenApply(Head::parse);
    }

    /** Records that the store holds everything up to the end of {@code folded}, trims the log, and ends the claim. */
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

    /** Ends the claim, and has the board looked at again after a delay. An error counts as a failed save. */
    public CompletableFuture<Boolean> postpone(Claim claim, Duration delay, @Nullable String error) {
        return scripts.attempt(POSTPONE, claim.board(), claim.token(), delay.toMillis(), Objects.toString(error, ""));
    }

    /** Every board with unsaved entries. */
    public CompletableFuture<List<Behind>> behind() {
        return Keys.overShards(shard -> scripts.redis()
                .run(BEHIND, shardKeys(shard), List.of(Keys.ofShard(shard, "head:")))
                .thenApply(reply -> IntStream.range(0, reply.size())
                        .mapToObj(reply::array)
                        .flatMap(row -> BoardId.tryParse(row.text(0)).stream()
                                .map(board -> new Behind(
                                        board,
                                        row.number(1),
                                        Duration.ofMillis(row.number(2)),
                                        Head.unlessEmpty(row.text(3)),
                                        row.number(4) == 1)))
                        .toList()));
    }

    private static List<String> shardKeys(int shard) {
        return List.of(Keys.ofShard(shard, "due"), Keys.ofShard(shard, "claims"));
    }

    private static List<BoardId> boardsOf(Reply names) {
        return IntStream.range(0, names.size())
                .mapToObj(i -> BoardId.parse(names.text(i)))
                .toList();
    }
}
