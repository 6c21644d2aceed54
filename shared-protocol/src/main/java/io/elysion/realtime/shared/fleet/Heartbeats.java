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

    /** After three missed heartbeats, a node is silent. {@code heartbeat.lua} has the same value. */
    Duration SILENT_AFTER = Duration.ofSeconds(6);

    /** For how long an outage is remembered. {@code heartbeat.lua} has the same value. */
    Duration OUTAGE_MEMORY = Duration.ofHours(1);

    /** What the id of a node that serves clients starts with. */
    String SERVES_CLIENTS = "command:";

    /**
     * @param previous the answer to this node's last heartbeat, which shows whether the log has lost data since
     * @param stores the identity of the node's store for each namespace
     * @param report JSON for the console, or empty
     */
    record Heartbeat(
            String node,
            Registered previous,
            boolean reportsOutage,
            Map<Namespace, String> stores,
            boolean mayReplaceStores,
            String report) {}

    sealed interface Answer {}

    /**
     * @param others when each other node that serves clients was last heard, if that was within the last hour
     * @param reportedOutageAt the last time that a node had been cut off or the log had lost data; 0 if that is too long ago
     * @param recoveringUntil a node that is back may not have renewed its leases before then; 0 if that has passed
     */
    record Registered(long at, Map<String, Long> others, long reportedOutageAt, long recoveringUntil)
            implements Answer {
        public static final Registered NEVER = new Registered(0, Map.of(), 0, 0);

        public long othersServing() {
            return others.values().stream()
                    .filter(heardAt -> at - heardAt < NODE_LIFETIME.toMillis())
                    .count();
        }

        /** Every other node that serves clients has sent a heartbeat since then. */
        public long allHeardAt() {
            return others.values().stream().reduce(at, Math::min);
        }

        /** Also counts a node's falling silent. */
        public long outageAt() {
            return Math.max(reportedOutageAt, fellSilentAt());
        }

        /** Until then, a node may serve boards without a lease; 0 if none does. A silent node that returns ends it sooner. */
        public long leasesUnreliableUntil() {
            long silentAt = fellSilentAt();
            return Math.max(
                    recoveringUntil,
                    silentAt == 0
                            ? 0
                            : silentAt + NODE_LIFETIME.plus(OUTAGE_MEMORY).toMillis());
        }

        private long fellSilentAt() {
            return others.values().stream()
                    .filter(heardAt -> at - heardAt > SILENT_AFTER.toMillis())
                    .reduce(0L, Math::max);
        }
    }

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
