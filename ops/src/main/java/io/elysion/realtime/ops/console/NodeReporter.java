package io.elysion.realtime.ops.console;

import io.elysion.realtime.ops.settings.Settings;
import io.elysion.realtime.projection.store.Storages;
import io.elysion.realtime.shared.fleet.Attendance;
import io.elysion.realtime.shared.fleet.NodeReport;
import io.micrometer.core.instrument.MeterRegistry;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;

/** This node's report to the fleet. */
public final class NodeReporter {
    private static final double NANOS_PER_SECOND = 1e9;
    private static final String UNNAMED = "unnamed";

    private final Settings settings;
    private final Attendance attendance;
    private final Storages storages;
    private final MeterRegistry meters;
    private final Instant startedAt = Instant.now();
    private volatile int port;
    /** A slow name server must not hold up the start, or a heartbeat. */
    private final CompletableFuture<String> host =
            CompletableFuture.supplyAsync(NodeReporter::hostName, Thread::startVirtualThread);

    private long countedAt = System.nanoTime();
    private double entries;
    private double editsPerSecond;

    public NodeReporter(Settings settings, Attendance attendance, Storages storages, MeterRegistry meters) {
        this.settings = settings;
        this.attendance = attendance;
        this.storages = storages;
        this.meters = meters;
    }

    /** The port tells apart the nodes of one machine. */
    public void servesOn(int port) {
        this.port = port;
    }

    public synchronized NodeReport report() {
        countEdits();

        return new NodeReport(
                host.getNow(UNNAMED) + ":" + port,
                settings.role().name().toLowerCase(Locale.ROOT),
                startedAt,
                attendance.count(),
                editsPerSecond,
                (int) meters.get("elysion.realtime.rooms").gauge().value(),
                (int) meters.get("elysion.realtime.degraded.boards").gauge().value(),
                attendance.boardsNearLimits(),
                storages.byNamespace().values().stream()
                        .flatMap(storage -> storage.store().lastError().stream())
                        .findFirst()
                        .orElse(null),
                storages.byNamespace().values().stream()
                        .flatMap(storage -> storage.store().idleFor().stream())
                        .map(Duration::toMillis)
                        .min(Long::compare)
                        .orElse(null));
    }

    private void countEdits() {
        long now = System.nanoTime();
        double seconds = (now - countedAt) / NANOS_PER_SECOND;
        if (seconds >= 1) {
            double total = meters.get("elysion.realtime.log.entries").counter().count();
            editsPerSecond = Math.round(10 * (total - entries) / seconds) / 10.0;
            entries = total;
            countedAt = now;
        }
    }

    private static String hostName() {
        try {
            return InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException e) {
            return UNNAMED;
        }
    }
}
