package io.elysion.realtime.command.mailbox;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** Tells whether a board or a node is busy: whether tasks have kept coming at a certain rate. Any thread may call it. */
public final class Workload {

    /** After a pause, a burst that is worth this much time at the busy rate does not count, since one edit is several tasks. */
    private static final long FREE_NANOS = Duration.ofMillis(400).toNanos();

    /** After a pause this long, nothing is busy any more. */
    private static final long LONGEST_NANOS = Duration.ofMillis(200).toNanos();

    private final long nanosPerTask;
    private final AtomicLong busyUntil;

    Workload(int busyTasksPerSecond, long now) {
        nanosPerTask = Duration.ofSeconds(1).toNanos() / busyTasksPerSecond;
        busyUntil = new AtomicLong(now - FREE_NANOS);
    }

    void count(int tasks, long now) {
        busyUntil.updateAndGet(until ->
                now + Math.min(Math.max(until - now, -FREE_NANOS) + tasks * nanosPerTask, LONGEST_NANOS));
    }

    boolean isBusy(long now) {
        return busyUntil.get() - now > 0;
    }
}
