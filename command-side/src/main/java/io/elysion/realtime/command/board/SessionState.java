package io.elysion.realtime.command.board;

/** Where one client is on its board. Every state may be followed by {@link Closed}. */
sealed interface SessionState {

    /** The states after the client has entered. */
    sealed interface Entered extends SessionState {
        LoadedBoard board();

        SyncRequests syncRequests();
    }

    /** The board is not open yet, or has not reached the head of its log. Messages wait. Next: Active. */
    record Joining() implements SessionState {}

    /** Messages are handled as they come. Next: Throttled. */
    record Active(LoadedBoard board, SyncRequests syncRequests) implements Entered {}

    /** The client has had its share of the board's thread, or replies are backed up. Messages wait. Next: Active. */
    record Throttled(LoadedBoard board, SyncRequests syncRequests) implements Entered {}

    /** Messages are dropped. */
    record Closed() implements SessionState {}
}
