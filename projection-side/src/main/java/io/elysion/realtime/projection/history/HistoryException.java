package io.elysion.realtime.projection.history;

/** Why history cannot answer, in a sentence for an operator. */
public final class HistoryException extends RuntimeException {
    private final boolean isMissing;

    private HistoryException(boolean isMissing, String message) {
        super(message, null, false, false);
        this.isMissing = isMissing;
    }

    public static HistoryException missing(String message) {
        return new HistoryException(true, message);
    }

    static HistoryException damaged(String what, RuntimeException cause) {
        return new HistoryException(false, what + " cannot be read: " + cause.getMessage() + ".");
    }

    /** True if it expired, was lost or never existed, and false if it is kept but cannot be read. */
    public boolean isMissing() {
        return isMissing;
    }
}
