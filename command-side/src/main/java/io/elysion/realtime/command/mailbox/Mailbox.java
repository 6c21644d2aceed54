package io.elysion.realtime.command.mailbox;

import io.elysion.realtime.shared.runtime.Futures;
import io.elysion.realtime.shared.runtime.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;

/**
 * One board's tasks, run in order and one at a time on shared threads. Whichever thread runs them is called the board's
 * thread, and one run of the tasks that are waiting is a <i>turn</i>.
 */
public final class Mailbox implements Executor {
    /** Routine tasks that are due within the same period of this length share a batch. */
    private static final Duration ROUTINE_PERIOD = Duration.ofMillis(250);

    private static final int TASKS_PER_TURN = 256;
    /** A turn takes no further task after this time, since its edits are appended and sent only when it ends. */
    private static final long TURN_NANOS = Duration.ofMillis(5).toNanos();

    private static final int MAX_WAITING_OFFERS = 10_000;

    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
    private final AtomicInteger waiting = new AtomicInteger();
    private final Scheduler scheduler;
    private final BatchTick batchTick;
    private final Runnable afterTurn;
    private final Consumer<RuntimeException> onFailure;

    private final Queue<Runnable> awaitingTick = new ArrayDeque<>(1);
    private final Queue<Runnable> atEndOfTurn = new ArrayDeque<>(1);
    private final Queue<Runnable> interleaved = new ArrayDeque<>(1);

    /** @param afterTurn runs last in each turn, so that what the tasks made can be sent together */
    public Mailbox(Scheduler scheduler, BatchTick batchTick, Runnable afterTurn, Consumer<RuntimeException> onFailure) {
        this.scheduler = scheduler;
        this.batchTick = batchTick;
        this.afterTurn = afterTurn;
        this.onFailure = onFailure;
    }

    @Override
    public void execute(Runnable task) {
        tasks.add(task);
        if (waiting.getAndIncrement() == 0) {
            queueTurn();
        }
    }

    /** On a busy node, the task waits for the next {@link BatchTick}. Such tasks keep their order. */
    public void executeBatched(Runnable task) {
        batchTick.countMessage();
        synchronized (awaitingTick) {
            awaitingTick.add(task);
            if (!isBusy()) {
                releaseBatch();
            } else if (awaitingTick.size() == 1) {
                batchTick.onNext(this::releaseBatch);
            }
        }
    }

    /** Runs a task without waiting for the tick, but after the tasks that do, so that it overtakes none of them. */
    public void executeAfterBatched(Runnable task) {
        releaseBatch();
        execute(task);
    }

    /** For what Redis pushes, which cannot be slowed down. A board that is far behind drops it, and reads the log later. */
    public void offer(Runnable task) {
        batchTick.countMessage();
        if (waiting.get() < MAX_WAITING_OFFERS) {
            execute(task);
        }
    }

    /** Runs a task once the other tasks of this turn are done. Only the board's thread may call it. */
    public void atEndOfTurn(Runnable task) {
        atEndOfTurn.add(task);
    }

    /**
     * For costly tasks that come in crowds. Each is queued only when the one before it begins, so other tasks wait for one
     * of them at most. Only the board's thread may call it.
     */
    public void executeInterleaved(Runnable task) {
        interleaved.add(task);
        if (interleaved.size() == 1) {
            execute(this::runInterleaved);
        }
    }

    private void runInterleaved() {
        Runnable task = interleaved.remove();
        if (!interleaved.isEmpty()) {
            execute(this::runInterleaved);
        }
        task.run();
    }

    public void schedule(Duration delay, Runnable task) {
        scheduler.schedule(delay, () -> execute(task));
    }

    /** For upkeep that may come a quarter of a second early, so that many boards do theirs in one batch. */
    public void scheduleRoutine(Duration delay, Runnable task) {
        long early = Math.floorMod(scheduler.nanos() + delay.toNanos(), ROUTINE_PERIOD.toNanos());
        scheduler.schedule(delay.minusNanos(early), () -> batchTick.onNext(() -> execute(task)));
    }

    /** Like {@link #scheduleRoutine}, for upkeep that may come late instead. */
    public void scheduleRoutineNoSooner(Duration delay, Runnable task) {
        scheduleRoutine(delay.plus(ROUTINE_PERIOD), task);
    }

    /** Runs a task once Redis has had time to answer the present batch. Returns false, and does not, between batches. */
    public boolean executeOnceGathered(Runnable task) {
        return batchTick.onceGathered(() -> execute(task));
    }

    /** Continues on the board's thread. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public <T> void when(CompletionStage<T> result, Consumer<T> onResult, Consumer<Throwable> onError) {
        result.whenComplete((value, failure) -> execute(() -> {
            if (failure == null) {
                onResult.accept(value);
            } else {
                onError.accept(Futures.causeOf(failure));
            }
        }));
    }

    /** Starts work that blocks on another thread. */
    public <T> CompletableFuture<T> offload(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, scheduler::executeBlocking);
    }

    /** Whether the node has so many messages that it works in batches. */
    public boolean isBusy() {
        return batchTick.isBusy();
    }

    public Instant now() {
        return scheduler.instant();
    }

    /** Monotonic. */
    public long nanos() {
        return scheduler.nanos();
    }

    /** Monotonic. */
    public long millis() {
        return TimeUnit.NANOSECONDS.toMillis(scheduler.nanos());
    }

    public RandomGenerator random() {
        return scheduler.random();
    }

    private void releaseBatch() {
        synchronized (awaitingTick) {
            while (!awaitingTick.isEmpty()) {
                execute(awaitingTick.remove());
            }
        }
    }

    private void queueTurn() {
        batchTick.run(this::runTurn);
    }

    private void runTurn() {
        int done = 0;
        long began = nanos();
        try {
            do {
                done++;
                run(tasks.remove());
            } while (done < TASKS_PER_TURN && done < waiting.get() && nanos() - began < TURN_NANOS);

            do {
                while (!atEndOfTurn.isEmpty()) {
                    run(atEndOfTurn.remove());
                }
                run(afterTurn);
            } while (!atEndOfTurn.isEmpty());
        } finally {
            if (waiting.addAndGet(-done) > 0) {
                queueTurn();
            }
        }
    }

    private void run(Runnable task) {
        try {
            task.run();
        } catch (RuntimeException e) {
            onFailure.accept(e);
        }
    }
}
