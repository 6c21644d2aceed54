package io.elysion.realtime.command.codesync;

import io.elysion.realtime.shared.codesync.RoomLayout;

/** The limits of CodeSync's settings. The two rates are for each socket. */
public record RoomLimits(
        int connectionsPerUser,
        int connectionsPerRoom,
        int payloadBytes,
        int documentBytes,
        int messagesPerSecond,
        int bytesPerSecond) {
    /**
     * A room can exceed its limit a little, since other nodes accept edits at the same time.
     */
    private static final int MARGIN_BYTES = RoomLayout.MAX_STORED_BYTES / 32;

    /** The size at which a room is full. It stays clear of the size that the database refuses. */
    public int roomBytes() {
        return Math.min(documentBytes, RoomLayout.MAX_STORED_BYTES - MARGIN_BYTES);
    }

    /** A sync reply brings all that was written offline, which can be a whole room. */
    int syncReplyBytes() {
        return Math.max(payloadBytes, 2 * documentBytes);
    }
}
