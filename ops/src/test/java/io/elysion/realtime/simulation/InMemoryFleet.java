package io.elysion.realtime.simulation;

import io.elysion.realtime.shared.fleet.Heartbeats;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What {@code heartbeat.lua} does, in Java. All simulated nodes use one store, so it does not compare stores. */
final class InMemoryFleet {
    private static final long SILENCE_MS = 6000;

    private final InstantSource clock;
    private Map<String, Long> heardAt = new HashMap<>();
    private long outageAt;

    InMemoryFleet(InstantSource clock) {
        this.clock = clock;
    }

    Heartbeats.Answer send(Heartbeats.Heartbeat heartbeat) {
        long now = clock.millis();
        long forgottenBefore = now - Heartbeats.OUTAGE_MEMORY.toMillis();
        heardAt.values().removeIf(at -> at + Heartbeats.NODE_LIFETIME.toMillis() <= forgottenBefore);
        if (heartbeat.reportsOutage() || heardAt.getOrDefault(heartbeat.node(), 0L) < heartbeat.previousAt()) {
            outageAt = now;
        }
        heardAt.remove(heartbeat.node());
        List<Long> others = heardAt.entrySet().stream()
                .filter(node -> node.getKey().startsWith(Heartbeats.SERVES_CLIENTS))
                .map(Map.Entry::getValue)
                .toList();
        heardAt.put(heartbeat.node(), now);
        return new Heartbeats.Registered(
                others.stream()
                        .filter(at -> at + Heartbeats.NODE_LIFETIME.toMillis() > now)
                        .count(),
                now,
                others.stream().reduce(now, Math::min),
                others.stream()
                        .filter(at -> now - at > SILENCE_MS)
                        .reduce(outageAt > forgottenBefore ? outageAt : 0, Math::max));
    }

    boolean leave(String node) {
        return heardAt.remove(node) != null;
    }

    /** Returns what puts the present content back. */
    Runnable snapshot() {
        Map<String, Long> nodes = new HashMap<>(heardAt);
        long outage = outageAt;
        return () -> {
            heardAt = nodes;
            outageAt = outage;
        };
    }

    void flush() {
        heardAt = new HashMap<>();
        outageAt = 0;
    }

    /** As if an hour without an outage had passed. */
    void forgetOutages() {
        heardAt.values().removeIf(at -> clock.millis() - at > SILENCE_MS);
        outageAt = 0;
    }
}
