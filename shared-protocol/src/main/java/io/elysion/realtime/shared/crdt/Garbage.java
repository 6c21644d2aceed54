package io.elysion.realtime.shared.crdt;

/**
 * Decides when to collect the tombstones in deleted types. Finding them takes a pass over the document, so they wait until
 * enough has happened to pay for it.
 */
final class Garbage {
    /** A pass is made after changes of this share of the document's size. */
    private static final int SHARE = 16;

    /** What a deleted type counts as, so that a small document is always tidy. */
    private static final int TYPE_BYTES = 4096;

    private long changedBytes;

    boolean isWaiting() {
        return changedBytes > 0;
    }

    boolean isDue(long documentBytes) {
        return changedBytes * SHARE > documentBytes;
    }

    void noteDeletedType() {
        changedBytes += TYPE_BYTES;
    }

    void noteChange(long bytes) {
        changedBytes += isWaiting() ? bytes : 0;
    }

    void noteCollected() {
        changedBytes = 0;
    }
}
