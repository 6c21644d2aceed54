package io.elysion.realtime.command.session;

/** An edit of the server's own was not made, because the board has no room for it. */
public final class BoardFullException extends RuntimeException {
    private final boolean untilSaved;

    public BoardFullException(Outcome.BoardFull full) {
        super(full.reason(), null, false, false);
        this.untilSaved = full.untilSaved();
    }

    /** Whether a save will make room. */
    public boolean untilSaved() {
        return untilSaved;
    }
}
