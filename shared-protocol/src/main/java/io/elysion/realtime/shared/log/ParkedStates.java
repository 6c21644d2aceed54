package io.elysion.realtime.shared.log;

import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.crdt.Update;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** What could not be stored, kept for an operator: whole states, and entries of a log that had to start again. */
public interface ParkedStates {

    /** @param isState whether the update is a whole document, and not one entry of a log */
    record Parked(String id, String generation, String reason, boolean isState, byte[] update) {
        public Instant at() {
            return Instant.ofEpochMilli(Long.parseLong(id.substring(0, id.indexOf('-'))));
        }
    }

    /** Parks a state in place of the parts that it contains. Answers false if the shard's budget has no room. */
    CompletableFuture<Boolean> park(
            BoardId board, String generation, String reason, Update state, List<Parked> contained);

    /** Removes parts for good, and answers how many of them were there. */
    CompletableFuture<Integer> discard(BoardId board, List<String> ids);

    CompletableFuture<List<Parked>> of(BoardId board);

    /** The bytes parked for each board. */
    CompletableFuture<Map<BoardId, Long>> sizes();
}
