package io.elysion.realtime.shared.log;

import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.crdt.Update;
import io.elysion.realtime.shared.redis.Script;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Starts, restarts, seals and ends a board's log. Each step does nothing if the head has moved on since it was read. */
public final class LogLifecycle {
    private static final Script CREATE = BoardScripts.load("create");
    private static final Script RESTART = BoardScripts.load("restart");
    private static final Script PURGE = BoardScripts.load("purge");
    private static final Script MISSING = BoardScripts.load("missing");
    private static final Script FOUND = BoardScripts.load("found");
    private static final Script SEAL = BoardScripts.load("seal");
    private static final Script UNSEAL = BoardScripts.load("unseal");

    /** Long enough for every node that missed the notice to find it when it renews its lease. */
    private static final Duration TOMBSTONE_LIFETIME = Duration.ofMinutes(1);

    /** Longer than a save can take. */
    private static final Duration SEAL_LIFETIME = Duration.ofSeconds(15);

    /** Why a log starts again from the store. */
    public enum Cause {
        /** The store holds another generation. */
        REPLACED,
        /** The store holds an older version than the log builds on, as after a restore from a backup. */
        REWOUND,
        /** The store will never accept the board's state. */
        REFUSED,
        /** An entry cannot be applied. */
        DAMAGED
    }

    /**
     * @param parkAfter entries after this one are parked
     * @param carried a state that becomes the first entry of the new log
     */
    public record Restart(
            Cause cause,
            String reason,
            String generation,
            long version,
            Position parkAfter,
            @Nullable Update carried) {}

    private final BoardScripts scripts;
    private final String sender = UUID.randomUUID().toString();

    public LogLifecycle(BoardScripts scripts) {
        this.scripts = scripts;
    }

    /** Makes a head from a fresh read of the store, unless there is one. Returns the head in either case. */
    public CompletableFuture<Head> create(BoardId board, String generation, long version, @Nullable Instant savedAt) {
        return scripts.run(
                        CREATE,
                        board,
                        Position.newAppendId(),
                        generation,
                        version,
                        savedAt == null ? 0 : savedAt.toEpochMilli())
                .thenApply(reply -> Head.parse(reply).orElseThrow());
    }

    /** No position from before is known afterwards, so every node that serves the board reconciles. */
    public CompletableFuture<Boolean> restart(BoardId board, Head head, Restart restart) {
        return scripts.attempt(
                RESTART,
                board,
                head.saved().number(),
                head.saved().append(),
                Position.newAppendId(),
                Position.newAppendId(),
                restart.cause().name().toLowerCase(Locale.ROOT),
                restart.reason(),
                restart.generation(),
                restart.version(),
                restart.parkAfter().number(),
                restart.carried() == null ? "" : restart.carried().bytes());
    }

    /** Notes that the store does not find the board, and has projectors keep asking. Answers how long that has gone on. */
    public CompletableFuture<Duration> missing(BoardId board) {
        return scripts.run(MISSING, board).thenApply(reply -> Duration.ofMillis(reply.number(0)));
    }

    /** The store finds the board again, so what is unsaved is due now. */
    public CompletableFuture<Boolean> found(BoardId board) {
        return scripts.attempt(FOUND, board);
    }

    /** Removes all that Redis holds of a deleted board, and leaves a tombstone. */
    public CompletableFuture<Boolean> purge(BoardId board) {
        return scripts.attempt(PURGE, board, TOMBSTONE_LIFETIME.toMillis());
    }

    /** Seals a board that nobody serves and that has nothing unsaved. Appends and joins wait for {@link #unseal}. */
    public CompletableFuture<Boolean> seal(BoardId board, Position last, String generation, Set<Long> retiring) {
        return scripts.attempt(
                SEAL,
                board,
                last.number(),
                last.append(),
                generation,
                SEAL_LIFETIME.toMillis(),
                retiring.stream().map(String::valueOf).collect(Collectors.joining(" ")));
    }

    /**
     * Lifts a seal.
     *
     * @param rebuilt whether the store holds the seal's generation, which then becomes the log's
     * @param version the store's, if its content is known to be the log's
     */
    public CompletableFuture<Boolean> unseal(BoardId board, String sealGeneration, boolean rebuilt, long version) {
        return scripts.attempt(
                UNSEAL,
                board,
                sealGeneration,
                rebuilt,
                version,
                Position.newAppendId(),
                new Keys(board).docChannel(),
                Envelope.of(sender, Envelope.RESET, new byte[0]).toJson());
    }
}
