package io.elysion.realtime.command.mailbox;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** Tells whether events, such as messages, have kept coming at a certain rate. Any thread may call it. */
final class Workload {

    /** A burst is no load. So after a pause, as many events as the busy rate brings in this time are not counted. */
    private static final long FREE_NANOS = Duration.ofMillis(400).toNanos();

    /** After a pause this long, nothing is busy any more. */
    private static final long LONGEST_NANOS = Duration.ofMillis(200).toNanos();

    private final long nanosPerEvent;

    /** Each event moves it {@code nanosPerEvent} later, so it is in the future while events come faster than the busy rate. */
    private final AtomicLong busyUntil;

    Workload(int busyEventsPerSecond, long now) {
        nanosPerEvent = Duration.ofSeconds(1).toNanos() / busyEventsPerSecond;
        busyUntil = new AtomicLong(now - FREE_NANOS);
    }

    void count(long now) {
        busyUntil.updateAndGet(until ->
                now + Math.min(Math.max(until - now, -FREE_NANOS) + nanosPerEvent, LONGEST_NANOS));
    }

    boolean isBusy(long now) {
        return busyUntil.get() - now > 0;
    }
}
