package io.elysion.realtime.shared.runtime;

import java.time.Duration;
import java.time.InstantSource;
import java.util.Collection;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.random.RandomGenerator;

/** Threads, time and chance. Code that keeps a promise gets them only from here, so that a simulation can replay it. */
public interface Scheduler extends InstantSource {

    /** Monotonic, unlike {@link #instant()}. */
    long nanos();

    RandomGenerator random();

    /** Runs a task that never blocks. */
    void execute(Runnable task);

    /** Runs a task that waits for the store or for Redis. */
    void executeBlocking(Runnable task);

    /** Starts a thread that other work cannot keep from running. */
    Thread startThread(String name, Runnable task);

    /** Runs a brief task later. */
    void schedule(Duration delay, Runnable task);

    /** Like {@link LockSupport#parkNanos}: it may return early. */
    void park(long nanos);

    default void sleep(Duration time) {
        long end = nanos() + time.toNanos();
        for (long left = time.toNanos(); left > 0; left = end - nanos()) {
            park(left);
        }
    }

    /** Fails the result with a {@link TimeoutException} unless it is complete in time. */
    default <T> CompletableFuture<T> within(Duration deadline, CompletableFuture<T> result) {
        schedule(deadline, () -> result.completeExceptionally(new TimeoutException()));
        return result;
    }

    /** Blocks until all have ended, in whichever way, or the time is up. */
    default void awaitAll(Collection<? extends CompletableFuture<?>> results, Duration deadline) {
        within(deadline, CompletableFuture.allOf(results.toArray(CompletableFuture<?>[]::new)))
                .exceptionally(failure -> null)
                .join();
    }
}
