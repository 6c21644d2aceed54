package io.elysion.realtime.command.session;

/** A call could not be served, for the same reason for which a socket would have been closed. */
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
