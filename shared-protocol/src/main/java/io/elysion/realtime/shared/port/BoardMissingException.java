package io.elysion.realtime.shared.port;

/** The store answers 404 for a board that it should know. The board may be deleted, or a proxy may have answered. */
public final class BoardMissingException extends StoreException {
    public BoardMissingException() {
        super("The store does not find the board. If that goes on for a day, the board counts as deleted");
    }
}
