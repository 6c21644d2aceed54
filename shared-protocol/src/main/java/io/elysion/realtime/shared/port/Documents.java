package io.elysion.realtime.shared.port;

import io.elysion.realtime.shared.board.Author;
import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.crdt.Replica;
import io.elysion.realtime.shared.crdt.Update;
import io.elysion.realtime.shared.limit.SizeCheck;
import io.elysion.realtime.shared.log.ClientIds;
import io.elysion.realtime.shared.log.Entry;
import io.elysion.realtime.shared.log.Head;
import io.elysion.realtime.shared.log.Position;
import io.elysion.realtime.shared.log.TimedEdit;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Whole documents, from the store and the log. Calls block; {@link #park} and {@link #retire} return at once. */
public interface Documents {

    /**
     * Brings the store and the log into agreement, and returns what they make together.
     *
     * @param head which the caller has just read; empty if the board has no log
     * @throws RedisUnavailableException if the log cannot be reached
     * @throws BoardDeletedException if the board is gone
     */
    Reconciled reconcile(BoardId board, Optional<Head> head, Author cause, SizeCheck size);

    /** Whether the board's store keeps each edit with its user, rather than only whole states. It never blocks. */
    boolean takesSegments(BoardId board);

    /** What the store alone holds, for when the log cannot be reached. */
    Stored read(BoardId board, Author cause, SizeCheck size);

    /**
     * Saves without the log, merging in whatever others have saved since {@code baseVersion}. Throws if it fails.
     *
     * @param edits the newest of those that made the state, in order, for a store that keeps who made each
     * @throws BoardDeletedException if the board is gone
     */
    DirectSave save(
            BoardId board, Update state, List<TimedEdit> edits, String generation, long baseVersion, Author cause);

    /** Keeps a state that can no longer be stored for an operator, however long Redis takes to accept it. */
    void park(BoardId board, String generation, Update state, String reason);

    /** The client ids of the generations before this one, if the store keeps them. */
    Set<Long> retiredBefore(BoardId board, String generation);

    /** Tells the store of client ids whose edits a deletion has discarded, unless it cannot be reached. */
    void retire(BoardId board, Set<Long> clients);

    /**
     * The caller owns the replica, which holds the log exactly up to the end of the head.
     *
     * @param unsaved the entries that the store lacks, or the first mebibyte of them
     */
    record Reconciled(Replica replica, Head head, ClientIds clientIds, List<Entry> unsaved) {}

    /**
     * The caller owns the replica.
     *
     * @param position of the last entry that it holds; null if the store takes only whole states
     * @param authors the user who first wrote under each client id, if the store keeps that
     */
    record Stored(
            Replica replica,
            String generation,
            long version,
            @Nullable Instant savedAt,
            @Nullable Position position,
            Map<Long, String> authors) {}

    sealed interface DirectSave {
        /** @param union the state that was stored, if others' saves had to be merged in */
        record Saved(long version, Instant at, @Nullable Update union) implements DirectSave {}

        /** The store holds another generation, and was left alone. */
        record Stale() implements DirectSave {}
    }
}
