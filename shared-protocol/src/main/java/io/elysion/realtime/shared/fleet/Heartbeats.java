package io.elysion.realtime.shared.fleet;

import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.board.Namespace;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The port through which nodes tell each other that they run. Its times are the log's, in milliseconds. */
public interface Heartbeats {
    /** For how long after its last heartbeat a node counts as running. */
    Duration NODE_LIFETIME = Duration.ofSeconds(15);

    /** For how long an outage is remembered. {@code heartbeat.lua} has the same value. */
    Duration OUTAGE_MEMORY = Duration.ofHours(1);

    /** What the id of a node that serves clients starts with. */
    String SERVES_CLIENTS = "command:";

    /**
     * @param previousAt when this node's last heartbeat was recorded, which shows whether the log has lost data since
     * @param stores the identity of the node's store for each namespace
     * @param report JSON for the console, or empty
     */
    record Heartbeat(
            String node,
            long previousAt,
            boolean reportsOutage,
            Map<Namespace, String> stores,
            boolean mayReplaceStores,
            String report) {}

    sealed interface Answer {}

    /**
     * @param allHeardAt every other node that serves clients has sent a heartbeat since then
     * @param outageAt the last time that a node was cut off or the log lost data; 0 if that is too long ago
     */
    record Registered(long othersServing, long at, long allHeardAt, long outageAt) implements Answer {}

    /** @param isInUse whether running nodes use the fleet's store */
    record OtherStore(String own, String fleets, boolean isInUse) implements Answer {}

    CompletableFuture<Answer> send(Heartbeat heartbeat);

    /**
     * Records who is on the node's boards. Answers false if what the changes build on is gone.
     *
     * @param boardReports JSON by board, or an empty text to remove the board
     */
    CompletableFuture<Boolean> attend(String node, boolean replacesAll, Map<BoardId, String> boardReports);

    /** The node stops with nothing left behind, so its silence is no outage. */
    CompletableFuture<?> leave(String node);
}
