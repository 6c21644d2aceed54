package io.elysion.realtime.command.document;

import io.elysion.realtime.shared.board.SaveTiming;
import java.time.Duration;

/**
 * @param unloadAfter how long a board stays in memory after its last session
 * @param maxDocumentBytes the size of the encoded state at which a board is full
 * @param maxUnsavedBytes the size of the unsaved log at which a board is full
 * @param compactAboveBytes a board larger than this is offered for compaction when it is unloaded; 0 for never
 */
public record BoardPolicy(
        SaveTiming saveTiming,
        Duration unloadAfter,
        long maxDocumentBytes,
        long maxUnsavedBytes,
        long compactAboveBytes) {
    private static final int MIN_MESSAGE_BYTES = 16 << 20;

    /** A whole document fits into one message, even if the client encodes it a little larger than we do. */
    public int maxMessageBytes() {
        return Math.toIntExact(Math.max(MIN_MESSAGE_BYTES, maxDocumentBytes + maxDocumentBytes / 8));
    }

    /** What may wait for one socket: a sync reply, and the largest update. */
    public long maxQueuedBytes() {
        return maxDocumentBytes + maxMessageBytes();
    }

    /** From this size on, operators are warned, and a board that can be rebuilt is rebuilt while people stay. */
    public long nearlyFullBytes() {
        return maxDocumentBytes * 9 / 10;
    }
}
