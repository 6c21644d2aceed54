package io.elysion.realtime.command.board;

import static java.util.Objects.requireNonNull;

import io.elysion.realtime.shared.limit.LimitHits;
import io.elysion.realtime.shared.limit.Usage;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** The figures of all boards on a node. */
final class BoardMetrics {
    final Counter fannedOutFrames;
    final Counter gaps;
    final LimitHits hits;
    private final Map<Usage.Of, AtomicInteger> nearLimit = new EnumMap<>(Usage.Of.class);

    BoardMetrics(MeterRegistry registry) {
        hits = new LimitHits(registry);
        for (Usage.Of limit : Usage.Of.values()) {
            Gauge.builder(
                            "elysion.realtime.boards.near.limit",
                            nearLimit.computeIfAbsent(limit, key -> new AtomicInteger())::get)
                    .tag("limit", limit.label())
                    .description("Boards in memory that have reached 90% of a limit")
                    .register(registry);
        }
        fannedOutFrames = Counter.builder("elysion.realtime.fanout.frames")
                .description("Update and awareness frames handed to sockets")
                .register(registry);
        gaps = Counter.builder("elysion.realtime.update.gaps")
                .description("Updates that led to a resync, because they built on edits that the board lacks")
                .register(registry);
    }

    AtomicInteger nearLimit(Usage.Of limit) {
        return requireNonNull(nearLimit.get(limit));
    }
}
