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
    /** From this size on, operators are warned, and a board that can be rebuilt is rebuilt while people stay. */
    public long nearlyFullBytes() {
        return maxDocumentBytes * 9 / 10;
    }
}
