package io.elysion.realtime.command.session;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;

/** Counts the updates that were refused because they, or their board, were too large. */
public record RefusedUpdates(Counter tooLarge, Counter boardFull) {

    public RefusedUpdates(MeterRegistry meters) {
        this(counter(meters, "update"), counter(meters, "document"));
    }

    private static Counter counter(MeterRegistry meters, String reason) {
        return Counter.builder("elysion.realtime.document.updates.refused")
                .description("Updates refused because of their own size, or the document's")
                .tag("reason", reason)
                .register(meters);
    }
}
