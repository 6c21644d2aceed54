package io.elysion.realtime.shared.runtime;

import io.elysion.realtime.shared.limit.RareWarning;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Background work that repeats on a thread of its own. A step that throws is logged, and the loop goes on. */
public final class Loop implements AutoCloseable {
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(1);

    private final RareWarning failures = new RareWarning(LoggerFactory.getLogger(Loop.class));
    private final Scheduler scheduler;
    private final String name;
    private final Supplier<Duration> step;
    private final AtomicBoolean isWoken = new AtomicBoolean();
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private volatile @Nullable Thread thread;
    private volatile boolean isClosed;

    /** @param step returns how long to wait before the next one */
    public Loop(Scheduler scheduler, String name, Supplier<Duration> step) {
        this.scheduler = scheduler;
        this.name = name;
        this.step = step;
    }

    public static Loop every(Duration pause, Scheduler scheduler, String name, Runnable step) {
        return new Loop(scheduler, name, () -> {
            step.run();
            return pause;
        });
    }

    public void startAfter(Duration delay) {
        thread = scheduler.startThread(name, () -> {
            try {
                for (Duration pause = delay; await(pause); ) {
                    pause = stepOnce();
                }
            } finally {
                ended.complete(true);
            }
        });
    }

    /** Has the next step begin now, or right after the one that is running. */
    public void wake() {
        isWoken.set(true);
        LockSupport.unpark(thread);
    }

    private boolean await(Duration pause) {
        long end = scheduler.nanos() + pause.toNanos();
        for (long left = pause.toNanos(); !isWoken.getAndSet(false) && left > 0; left = end - scheduler.nanos()) {
            scheduler.park(left);
        }
        return !isClosed;
    }

    private Duration stepOnce() {
        try {
            return step.get();
        } catch (RuntimeException e) {
            failures.next().addKeyValue("loop", name).setCause(e).log("Background work failed, and is tried again");
            return PAUSE_AFTER_FAILURE;
        }
    }

    /** No further step begins. */
    @Override
    public void close() {
        isClosed = true;
        wake();
    }

    /** Also waits for the step that is running. */
    public void closeAndWait() {
        close();
        if (thread != null) {
            ended.join();
        }
    }
}
