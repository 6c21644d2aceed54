package io.elysion.realtime.command.mailbox;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** Tells whether a board or a node is busy: whether tasks have kept coming at a certain rate. Any thread may call it. */
public final class Workload {

    /** One edit is several tasks. So after a pause, as many tasks as the busy rate brings in this time are not counted. */
    private static final long FREE_NANOS = Duration.ofMillis(400).toNanos();

    /** After a pause this long, nothing is busy any more. */
    private static final long LONGEST_NANOS = Duration.ofMillis(200).toNanos();

    private final long nanosPerTask;

    /** Each task moves it {@code nanosPerTask} later, so it is in the future while tasks come faster than the busy rate. */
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
