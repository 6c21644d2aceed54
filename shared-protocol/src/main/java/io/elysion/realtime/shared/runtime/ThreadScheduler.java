package io.elysion.realtime.shared.runtime;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.random.RandomGenerator;

/** Real threads and real time. All its threads are daemons, so it needs no closing. */
public final class ThreadScheduler implements Scheduler {
    /** More threads than cores, so that a few boards busy with large documents do not hold up the rest. */
    public static final int THREADS = Math.max(4, Runtime.getRuntime().availableProcessors()) + 1;

    private final Executor workers =
            new ForkJoinPool(THREADS, ForkJoinPool.defaultForkJoinWorkerThreadFactory, null, true);
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().daemon().name("timer").factory());

    @Override
    public long nanos() {
        return System.nanoTime();
    }

    @Override
    public Instant instant() {
        return Instant.now();
    }

    @Override
    public RandomGenerator random() {
        return ThreadLocalRandom.current();
    }

    @Override
    public void execute(Runnable task) {
        workers.execute(task);
    }

    @Override
    public void executeBlocking(Runnable task) {
        Thread.startVirtualThread(task);
    }

    @Override
    public Thread startThread(String name, Runnable task) {
        return Thread.ofPlatform().daemon().name(name).start(task);
    }

    @Override
    public void schedule(Duration delay, Runnable task) {
        var unused = timer.schedule(task, delay.toNanos(), TimeUnit.NANOSECONDS);
    }

    @Override
    public void park(long nanos) {
        LockSupport.parkNanos(nanos);
    }
}
