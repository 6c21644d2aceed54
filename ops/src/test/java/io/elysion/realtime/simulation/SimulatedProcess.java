package io.elysion.realtime.simulation;

import io.elysion.realtime.shared.runtime.Scheduler;
import java.lang.reflect.Constructor;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/**
 * The threads of one run of a node, which can be paused and killed.
 *
 * <p>Code that blocks runs on virtual threads whose scheduler is the event loop. So it needs no change to be simulated,
 * and still only one real thread runs. The JDK keeps that constructor for its own tests, which is why the JVM needs
 * {@code --add-opens java.base/java.lang=ALL-UNNAMED}.
 */
final class SimulatedProcess implements Scheduler {
    private final EventLoop loop;
    private final Consumer<Throwable> onUncaught;
    private final Thread.Builder threads;
    private final Queue<Runnable> whilePaused = new ArrayDeque<>();
    private int pauses;
    private boolean isDead;

    SimulatedProcess(EventLoop loop, Consumer<Throwable> onUncaught) {
        this.loop = loop;
        this.onUncaught = onUncaught;
        try {
            Constructor<?> builder = Class.forName("java.lang.ThreadBuilders$VirtualThreadBuilder")
                    .getDeclaredConstructor(Executor.class);
            builder.setAccessible(true);
            threads = ((Thread.Builder) builder.newInstance((Executor) this::execute))
                    .uncaughtExceptionHandler((thread, failure) -> onUncaught.accept(failure));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("This JDK does not let the simulator schedule virtual threads", e);
        }
    }

    /** Runs a task now, later if the process is paused, or never if it is dead. */
    void deliver(Runnable task) {
        if (isDead) {
            return;
        }
        if (pauses > 0) {
            whilePaused.add(task);
            return;
        }
        try {
            task.run();
        } catch (RuntimeException e) {
            onUncaught.accept(e);
        }
    }

    void pause() {
        pauses++;
    }

    void resume() {
        pauses--;
        while (pauses == 0 && !whilePaused.isEmpty()) {
            deliver(whilePaused.remove());
        }
    }

    void kill() {
        isDead = true;
        whilePaused.clear();
    }

    boolean isDead() {
        return isDead;
    }

    @Override
    public long nanos() {
        return loop.nanos();
    }

    @Override
    public Instant instant() {
        return loop.instant();
    }

    @Override
    public RandomGenerator random() {
        return loop.random;
    }

    /** The random delay lets tasks overtake each other, as they do on a pool of threads. */
    @Override
    public void execute(Runnable task) {
        schedule(loop.chance(0.01) ? loop.between(1, 20) : loop.between(0.001, 0.2), task);
    }

    @Override
    public void executeBlocking(Runnable task) {
        threads.start(task);
    }

    @Override
    public Thread startThread(String name, Runnable task) {
        return threads.start(task);
    }

    @Override
    public void schedule(Duration delay, Runnable task) {
        loop.after(delay, () -> deliver(task));
    }

    @Override
    public void park(long nanos) {
        Thread parked = Thread.currentThread();
        schedule(Duration.ofNanos(nanos), () -> LockSupport.unpark(parked));
        LockSupport.park();
    }
}
