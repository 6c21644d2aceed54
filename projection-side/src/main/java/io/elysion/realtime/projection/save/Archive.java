package io.elysion.realtime.projection.save;

import io.elysion.realtime.projection.fold.Fold;
import io.elysion.realtime.shared.board.BoardId;

/** The port through which a projector hands saved entries to history. It never throws, so a save never fails for it. */
public interface Archive {
    /** Takes a fold that is still the stored state, which the save to come will overwrite. */
    void beforeEntries(BoardId board, Fold fold);

    /** Takes a fold that the store has accepted, while the log still has its entries. */
    void afterSave(BoardId board, Fold fold);
}
