package io.elysion.realtime.command.session;

/**
 * A call to a board failed because the board is closing or cannot be loaded. A socket would be closed with this cause.
 */
public final class BoardEndedException extends RuntimeException {
    private final CloseCause cause;

    public BoardEndedException(CloseCause cause) {
        super("The board cannot be served: " + cause, null, false, false);
        this.cause = cause;
    }

    public CloseCause closeCause() {
        return cause;
    }
}
