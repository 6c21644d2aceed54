package io.elysion.realtime.shared.fleet;

import java.time.Duration;

/**
 * A node that has reported within the last hour, and has not left the fleet.
 *
 * @param report what it said with its last heartbeat, which was {@code age} ago
 */
public record Member(String id, NodeReport report, Duration age) {

    /** A silent node may be dead, or paused, or still serving its clients without Redis. */
    public boolean isSilent() {
        return age.compareTo(Heartbeats.SILENT_AFTER) > 0;
    }

    public boolean servesClients() {
        return id.startsWith(Heartbeats.SERVES_CLIENTS);
    }

    public boolean savesBoards() {
        return !report.role().equals("command");
    }
}
