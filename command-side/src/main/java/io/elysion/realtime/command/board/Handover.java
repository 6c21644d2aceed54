package io.elysion.realtime.command.board;

import io.elysion.realtime.command.door.BoardEndedException;
import io.elysion.realtime.command.door.Ending;
import io.elysion.realtime.command.door.Outcome;
import io.elysion.realtime.shared.crdt.Update;
import io.elysion.realtime.shared.log.Edit;
import io.elysion.realtime.shared.port.Documents;
import java.util.concurrent.CompletableFuture;

/** Gives an unlogged edit of a failed board to the one that is loaded in its place, or else parks it. */
final class Handover {
    private Handover() {}

    /** The edit was accepted before, so no limit applies again. The result fails if it had to be parked. */
    static CompletableFuture<?> pass(Edit edit, String generation, LiveBoard successor, Documents documents) {
        Update update = Update.scan(edit.update());
        return successor
                .calls()
                .atHead(edit.author(), board -> {
                    if (!board.generation().equals(generation)
                            || board.intake().record(board.replica().inspect(update), edit.kind(), edit.author(), null)
                                    instanceof Outcome.HasGap) {
                        throw new BoardEndedException(Ending.STALE);
                    }
                    return CompletableFuture.completedFuture(true);
                })
                .whenComplete((taken, failure) -> {
                    if (failure != null) {
                        documents.park(
                                successor.id(), generation, update, "The board failed before the edit was logged");
                    }
                });
    }
}
