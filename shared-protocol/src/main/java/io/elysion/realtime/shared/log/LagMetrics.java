package io.elysion.realtime.shared.log;

import io.elysion.realtime.shared.runtime.Futures;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** How far the store is behind the log, over the whole fleet. Every node reports it, so it shows with no projector too. */
public final class LagMetrics {
    private static final Duration REUSE = Duration.ofMillis(500);

    private record Sample(
            double boards, double entries, double oldestSeconds, double parkedBytes, double missingBoards) {
        static final Sample UNKNOWN = new Sample(Double.NaN, Double.NaN, Double.NaN, Double.NaN, Double.NaN);
    }

    private final SaveQueue saveQueue;
    private final ParkedStates parked;
    private Sample sample = Sample.UNKNOWN;
    private long sampledAt = System.nanoTime() - REUSE.toNanos();

    public LagMetrics(SaveQueue saveQueue, ParkedStates parked) {
        this.saveQueue = saveQueue;
        this.parked = parked;
    }

    public void bindTo(MeterRegistry registry) {
        Gauge.builder("elysion.realtime.lag.boards", () -> sample().boards())
                .description("Boards with unsaved entries")
                .register(registry);
        Gauge.builder("elysion.realtime.lag.entries", () -> sample().entries())
                .description("Log entries that the store does not hold yet")
                .register(registry);
        Gauge.builder("elysion.realtime.oldest.unsaved.edit", () -> sample().oldestSeconds())
                .baseUnit("seconds")
                .description("Age of the oldest edit that the store does not hold yet")
                .register(registry);
        Gauge.builder("elysion.realtime.missing.boards", () -> sample().missingBoards())
                .description("Boards that the store does not find")
                .register(registry);
        Gauge.builder("elysion.realtime.parked", () -> sample().parkedBytes())
                .baseUnit("bytes")
                .description("Content that could not be stored and waits for an operator")
                .register(registry);
    }

    private synchronized Sample sample() {
        if (System.nanoTime() - sampledAt >= REUSE.toNanos()) {
            sample = measure();
            sampledAt = System.nanoTime();
        }
        return sample;
    }

    private Sample measure() {
        try {
            // A deleted board waits for a day, and must not raise the alerts on lag for that long.
            Map<Boolean, List<SaveQueue.Behind>> byIsMissing = Futures.await(saveQueue.behind()).stream()
                    .collect(Collectors.partitioningBy(SaveQueue.Behind::isMissing));
            Lag lag = Lag.of(byIsMissing.getOrDefault(false, List.of()));
            return new Sample(
                    lag.boards(),
                    (double) lag.entries(),
                    lag.oldestMs() / 1000.0,
                    Futures.await(parked.sizes()).values().stream()
                            .mapToDouble(Long::doubleValue)
                            .sum(),
                    byIsMissing.getOrDefault(true, List.of()).size());
        } catch (RedisUnavailableException e) {
            return Sample.UNKNOWN;
        }
    }
}
