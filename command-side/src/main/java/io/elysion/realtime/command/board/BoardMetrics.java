package io.elysion.realtime.command.board;

import io.elysion.realtime.shared.limit.LimitHits;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;

/** The figures of all boards on a node. */
final class BoardMetrics {
    final Counter fannedOutFrames;
    final Counter gaps;
    final LimitHits hits;

    BoardMetrics(MeterRegistry registry) {
        hits = new LimitHits(registry);
        fannedOutFrames = Counter.builder("elysion.realtime.fanout.frames")
                .description("Update and awareness frames handed to sockets")
                .register(registry);
        gaps = Counter.builder("elysion.realtime.update.gaps")
                .description("Updates that led to a resync, because they built on edits that the board lacks")
                .register(registry);
    }
}
