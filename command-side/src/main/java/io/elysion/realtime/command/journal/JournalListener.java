package io.elysion.realtime.command.journal;

import io.elysion.realtime.command.door.Ending;
import io.elysion.realtime.shared.crdt.Update;
import io.elysion.realtime.shared.log.Edit;

/** What a board hears from its journal, on its own thread. */
public interface JournalListener {

    void loaded(LiveDocument document);

    /** The replica has taken a change that none of this node's clients made. */
    void changed(Update delta);

    /** An edit is in the log that was too large for pub/sub. */
    void loggedUnpublished(Edit edit);

    /** The log may have lost edits that only clients still hold. */
    void reconciled();

    /** A save found that the store does not know the board. Its sockets close, and its edits are kept. */
    void missingFromStore();

    /** Something went wrong that is no outage. The listener closes the journal. */
    void failed(Throwable failure);

    /** The board cannot go on. The listener closes the journal. */
    void ended(Ending ending);
}
