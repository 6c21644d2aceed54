package io.elysion.realtime.command.mailbox;

import io.elysion.realtime.shared.log.WriteBatching;
import io.elysion.realtime.shared.runtime.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Does the work of a node's busy boards in batches. Waking threads and Redis for one message, each with cold caches,
 * costs several times what the message does. So clients' messages wait for the next tick, one thread runs the boards'
 * turns in a row, and their appends share a write. The replies and the relayed edits then come back in batches too.
 */
public final class BatchTick {
    /** One screen frame. A message waits half of it on average. */
    private static final Duration INTERVAL = Duration.ofMillis(16);

    /** About two people who drag. Less is not worth a wait. */
    private static final int BUSY_TASKS_PER_SECOND = 250;

    /** A few milliseconds of work. */
    private static final int TURNS_PER_THREAD = 32;

    private static final long LONG_TURN_NANOS = Duration.ofMillis(2).toNanos();

    private final Scheduler scheduler;
    private final int maxThreads;
    private final WriteBatching writes;
    private final Workload nodeWorkload;
    private final Queue<Runnable> turns = new ArrayDeque<>();
    private List<Runnable> onNextTick = new ArrayList<>();
    private int threads;
    private long turnBeganAt;
    private boolean isTickScheduled;

    /** @param maxThreads fewer than the scheduler has, so that a quiet board always finds a free one */
    public BatchTick(Scheduler scheduler, int maxThreads, WriteBatching writes) {
        this.scheduler = scheduler;
        this.maxThreads = maxThreads;
        this.writes = writes;
        this.nodeWorkload = new Workload(BUSY_TASKS_PER_SECOND, scheduler.nanos());
    }

    Workload nodeWorkload() {
        return nodeWorkload;
    }

    /** Ticks follow the wall clock, so that all nodes of a board bring their edits at once. Skew costs only CPU time. */
    Duration sinceLast() {
        return Duration.ofNanos(ChronoUnit.NANOS.between(Instant.EPOCH, scheduler.instant()) % INTERVAL.toNanos());
    }

    /** The action must be brief. */
    synchronized void onNext(Runnable action) {
        onNextTick.add(action);
        scheduleNext();
    }

    /** Runs a board's turn after those that were queued before it, or on another thread if one of them takes long. */
    synchronized void queue(Runnable turn) {
        turns.add(turn);
        if (!addThreadIfNeeded()) {
            scheduleNext();
        }
    }

    private void scheduleNext() {
        if (!isTickScheduled) {
            isTickScheduled = true;
            scheduler.schedule(INTERVAL.minus(sinceLast()), this::tick);
        }
    }

    private void tick() {
        writes.sendHeldCommands();
        List<Runnable> actions = takeActions();
        if (!actions.isEmpty()) {
            writes.holdCommands();
            actions.forEach(Runnable::run);
            if (isIdle()) {
                writes.sendHeldCommands();
            }
        }
    }

    private synchronized List<Runnable> takeActions() {
        List<Runnable> actions = onNextTick;
        onNextTick = new ArrayList<>();
        isTickScheduled = false;
        if (!actions.isEmpty() || !turns.isEmpty()) {
            scheduleNext();
            addThreadIfNeeded();
        }
        return actions;
    }

    private synchronized boolean isIdle() {
        return threads == 0;
    }

    private boolean addThreadIfNeeded() {
        long now = scheduler.nanos();
        boolean isBehind =
                turns.size() > threads * TURNS_PER_THREAD || (!turns.isEmpty() && now - turnBeganAt > LONG_TURN_NANOS);
        boolean isNeeded = isBehind && threads < maxThreads;
        if (isNeeded) {
            threads++;
            turnBeganAt = now;
            scheduler.execute(this::runTurns);
        }
        return isNeeded;
    }

    private void runTurns() {
        try {
            for (Runnable turn = nextTurn(); turn != null; turn = nextTurn()) {
                turn.run();
            }
        } finally {
            threadEnded();
            writes.sendHeldCommands();
        }
    }

    private synchronized void threadEnded() {
        threads--;
        addThreadIfNeeded();
    }

    private synchronized @Nullable Runnable nextTurn() {
        turnBeganAt = scheduler.nanos();
        return turns.poll();
    }
}
