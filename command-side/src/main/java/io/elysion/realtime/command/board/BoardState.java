package io.elysion.realtime.command.board;

import io.elysion.realtime.command.session.CloseCause;
import java.util.List;
import java.util.function.Consumer;

/** Where a board is between its load and its close. Every state may be followed by {@link Closed}. */
sealed interface BoardState {

    /** The states that have a document. */
    sealed interface Loaded extends BoardState {
        LoadedBoard board();
    }

    /** The store and the log are being read. Sessions wait, and so do these calls. Next: Preparing. */
    record Loading(List<Consumer<LoadedBoard>> calls) implements BoardState {}

    /** Calls are served. Sessions wait for the document type's preparation and the doc channel. Next: Open or Draining. */
    record Preparing(LoadedBoard board) implements Loaded {}

    /** Sessions enter as soon as the document has reached the head of the log. Next: Draining. */
    record Open(LoadedBoard board) implements Loaded {}

    /**
     * The node is stopping. Sessions are closed, and the board stays until the log or the store has all its edits.
     *
     * @param hasCheckedLog whether it has made sure that Redis did not lose any of them
     */
    record Draining(LoadedBoard board, boolean hasCheckedLog) implements Loaded {}

    /** The document is freed. A later client gets a new board. */
    record Closed(CloseCause cause) implements BoardState {}
}
