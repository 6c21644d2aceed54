package io.elysion.realtime.command.journal;

import io.elysion.realtime.shared.log.RedisUnavailableException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** How a loaded board stands with its log. Every state may be followed by {@link Closed}. */
sealed interface LogState {
    /** A cut connection is replaced well within this time, and must not lead to edits that are seen but not logged. */
    Duration GRACE = Duration.ofSeconds(1);

    Duration RETRY_IN_GRACE = Duration.ofMillis(100);

    /** The two states in which requests work. */
    sealed interface Healthy extends LogState {}

    /** The document's position in the log is unknown, so store and log are read again. Next: Following or Retrying. */
    record Reconciling() implements Healthy {}

    /** The document holds the log up to the cursor, and edits are appended. Next: Reconciling or Retrying. */
    record Following(LogCursor cursor) implements Healthy {}

    /** Requests have begun to fail, and replies still wait for the log. Next: {@code work}, or Degraded after {@link #GRACE}. */
    record Retrying(Healthy work, long sinceNanos) implements LogState {}

    /** Nothing waits for the log, and saves go straight to the store. Next: {@code work}, once an append succeeds. */
    record Degraded(Healthy work) implements LogState {}

    record Closed() implements LogState {}

    /** What the next request continues from, or null if it must be a reconcile. */
    default @Nullable LogCursor cursor() {
        return recovered() instanceof Following following ? following.cursor() : null;
    }

    /** The position was found or lost. That alone neither begins nor ends an outage. */
    default LogState turnTo(Healthy work) {
        return switch (this) {
            case Healthy before -> work;
            case Retrying retrying -> new Retrying(work, retrying.sinceNanos());
            case Degraded degraded -> new Degraded(work);
            case Closed closed -> closed;
        };
    }

    /**
     * A failure that may be the node's own delay does not count: it waits, as it does for a slow answer.
     *
     * @param isLogDown whether the log is known to have been out of reach for the grace time already
     */
    default LogState failed(Throwable failure, boolean isLogDown, long now) {
        if (failure instanceof RedisUnavailableException redis && redis.isLocal()) {
            return this;
        }
        return switch (this) {
            case Healthy work -> isLogDown ? new Degraded(work) : new Retrying(work, now);
            case Retrying retrying ->
                isLogDown || now - retrying.sinceNanos() >= GRACE.toNanos() ? new Degraded(retrying.work()) : retrying;
            case Degraded degraded -> degraded;
            case Closed closed -> closed;
        };
    }

    default LogState recovered() {
        return switch (this) {
            case Healthy work -> work;
            case Retrying retrying -> retrying.work();
            case Degraded degraded -> degraded.work();
            case Closed closed -> closed;
        };
    }
}
