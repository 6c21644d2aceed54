package io.elysion.realtime.shared.limit;

/** The node has no room right now. Another node may, or this one later. */
public final class NoMemoryException extends RuntimeException {
    private final long bytes;

    public NoMemoryException(long bytes) {
        super("The node has no room for " + bytes + " bytes within MEMORY_BUDGET_BYTES", null, false, false);
        this.bytes = bytes;
    }

    long bytes() {
        return bytes;
    }
}
