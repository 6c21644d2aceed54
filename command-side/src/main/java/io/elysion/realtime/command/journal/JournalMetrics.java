package io.elysion.realtime.command.journal;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.stream.Stream;

/** The figures of all journals on a node. */
final class JournalMetrics {

    final Timer appends;
    final Counter entries;
    final Counter reconciles;

    JournalMetrics(MeterRegistry registry) {
        appends = Timer.builder("elysion.realtime.log.append.duration")
                .description("From sending a batch of edits to Redis until its answer")
                .serviceLevelObjectives(Stream.of(1, 2, 5, 10, 25, 50, 100, 250, 1000)
                        .map(Duration::ofMillis)
                        .toArray(Duration[]::new))
                .register(registry);
        entries = Counter.builder("elysion.realtime.log.entries")
                .description("Edits appended to the log")
                .register(registry);
        reconciles = Counter.builder("elysion.realtime.reconciles")
                .description("Loaded boards that had to be compared with the store and the log again")
                .register(registry);
    }
}
