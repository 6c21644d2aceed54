package io.elysion.realtime.simulation;

import io.elysion.realtime.shared.fleet.Heartbeats;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;

/** What {@code heartbeat.lua} does, in Java. All simulated nodes use one store, so it does not compare stores. */
final class InMemoryFleet {
    private static final long SILENCE_MS = Heartbeats.SILENT_AFTER.toMillis();
    private static final long RECOVERY_MS = 15_000;

    private final InstantSource clock;
    private Map<String, Long> heardAt = new HashMap<>();
    private long outageAt;
    private long recoveringUntil;

    InMemoryFleet(InstantSource clock) {
        this.clock = clock;
    }

    Heartbeats.Answer send(Heartbeats.Heartbeat heartbeat) {
        long now = clock.millis();
        long forgottenBefore = now - Heartbeats.OUTAGE_MEMORY.toMillis();
        long recordedAt = heardAt.getOrDefault(heartbeat.node(), 0L);
        boolean hasLostData = recordedAt < heartbeat.previous().at();
        if (hasLostData) {
            heartbeat.previous().others().forEach((other, at) -> heardAt.merge(other, at, Math::max));
        }
        heardAt.values().removeIf(at -> at + Heartbeats.NODE_LIFETIME.toMillis() <= forgottenBefore);
        boolean hadOutage = heartbeat.reportsOutage() || hasLostData;
        boolean wasSilent = recordedAt > 0
                && now - recordedAt > SILENCE_MS
                && heartbeat.node().startsWith(Heartbeats.SERVES_CLIENTS);
        outageAt = hadOutage ? now : outageAt;
        recoveringUntil = hadOutage || wasSilent ? now + RECOVERY_MS : recoveringUntil;
        Map<String, Long> others = new HashMap<>(heardAt);
        others.keySet().removeIf(node -> node.equals(heartbeat.node()) || !node.startsWith(Heartbeats.SERVES_CLIENTS));
        heardAt.put(heartbeat.node(), now);
        return new Heartbeats.Registered(
                now, others, outageAt > forgottenBefore ? outageAt : 0, recoveringUntil > now ? recoveringUntil : 0);
    }

    boolean leave(String node) {
        return heardAt.remove(node) != null;
    }

    /** Returns what puts the present content back. */
    Runnable snapshot() {
        Map<String, Long> nodes = new HashMap<>(heardAt);
        long outage = outageAt;
        long recovering = recoveringUntil;
        return () -> {
            heardAt = nodes;
            outageAt = outage;
            recoveringUntil = recovering;
        };
    }

    void flush() {
        heardAt = new HashMap<>();
        outageAt = 0;
        recoveringUntil = 0;
    }

    /** As an operator does in the console. */
    void forgetSilentNodes() {
        if (heardAt.values().removeIf(at -> clock.millis() - at > SILENCE_MS)) {
            outageAt = clock.millis();
        }
    }

    /** As if an hour without an outage had passed. */
    void forgetOutages() {
        heardAt.values().removeIf(at -> clock.millis() - at > SILENCE_MS);
        outageAt = 0;
        recoveringUntil = 0;
    }
}
