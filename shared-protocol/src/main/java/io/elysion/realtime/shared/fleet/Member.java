package io.elysion.realtime.shared.fleet;

import java.time.Duration;

/**
 * A node that has reported within the last hour, and has not left the fleet.
 *
 * @param report what it said with its last heartbeat, which was {@code age} ago
 */
public record Member(String id, NodeReport report, Duration age) {
    /** Three heartbeats. {@code heartbeat.lua} has the same value. */
    private static final Duration SILENT_AFTER = Duration.ofSeconds(6);

    /** A silent node may be dead, or paused, or still serving its clients without Redis. */
    public boolean isSilent() {
        return age.compareTo(SILENT_AFTER) > 0;
    }

    public boolean servesClients() {
        return id.startsWith(Heartbeats.SERVES_CLIENTS);
    }

    public boolean savesBoards() {
        return !report.role().equals("command");
    }
}
