package io.elysion.realtime.command.session;

import io.elysion.realtime.shared.crdt.Change;
import io.elysion.realtime.shared.crdt.Replica;
import org.jspecify.annotations.Nullable;

/** A loaded board, for reading on its own thread. */
public interface BoardView {

    /** Never changed or kept by a door: every edit takes the way through the log. */
    Replica replica();

    /** Empty until the board is rebuilt. */
    String generation();

    /** Whether a client id belongs to an earlier generation. */
    boolean isRetired(long client);

    /** Whether a change was made on a copy of an earlier generation. */
    boolean predatesRebuild(Change change);

    /** The user who wrote under a client id or announced it, as far as the log and presence show. */
    @Nullable
    String ownerOf(long client);

    /** True during an outage of Redis and shortly after: a client may then hold edits that the server lacks. */
    boolean mayLackEdits();
}
