package io.elysion.realtime.shared.port;

import io.elysion.realtime.shared.board.Author;
import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.crdt.Replica;
import io.elysion.realtime.shared.crdt.Update;
import io.elysion.realtime.shared.limit.SizeCheck;
import io.elysion.realtime.shared.log.ClientIds;
import io.elysion.realtime.shared.log.Head;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Whole documents, from the store and the log. Calls block; {@link #park} returns at once. */
public interface Documents {

    /**
     * Brings the store and the log into agreement, and returns what they make together.
     *
     * @throws RedisUnavailableException if the log cannot be reached
     * @throws BoardDeletedException if the board is gone
     */
    Reconciled reconcile(BoardId board, Author cause, SizeCheck size);

    /** What the store alone holds, for when the log cannot be reached. */
    Stored read(BoardId board, Author cause, SizeCheck size);

    /**
     * Saves without the log, merging in whatever others have saved since {@code baseVersion}. Throws if it fails.
     *
     * @throws BoardDeletedException if the board is gone
     */
    DirectSave save(BoardId board, Update state, String generation, long baseVersion, Author cause);

    /** Keeps a state that can no longer be stored for an operator, however long Redis takes to accept it. */
    void park(BoardId board, String generation, Update state, String reason);

    /** The caller owns the replica, which holds the log exactly up to the end of the head. */
    record Reconciled(Replica replica, Head head, ClientIds clientIds) {}

    /** The caller owns the replica. */
    record Stored(
            Replica replica,
            String generation,
            long version,
            @Nullable Instant savedAt) {}

    sealed interface DirectSave {
        /** @param union the state that was stored, if others' saves had to be merged in */
        record Saved(long version, Instant at, @Nullable Update union) implements DirectSave {}

        /** The store holds another generation, and was left alone. */
        record Stale() implements DirectSave {}
    }
}
