package io.elysion.realtime.command.mailbox;

import io.elysion.realtime.shared.log.WriteBatching;
import io.elysion.realtime.shared.runtime.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Does the work of a busy node's boards in batches. Waking threads and Redis for one message, each with cold caches,
 * costs several times what the message does. So clients' messages wait for the next tick, one thread runs the boards'
 * turns in a row, and their commands share a write. What Redis sends in return is gathered, and handled in a row too.
 */
public final class BatchTick {

    /** About four people who drag, or thirty who type. Less is not worth a wait. */
    private static final int BUSY_MESSAGES_PER_SECOND = 250;

    private static final int VERY_BUSY_MESSAGES_PER_SECOND = 2000;

    /** A few milliseconds of work. */
    private static final int TURNS_PER_THREAD = 64;

    private static final long LONG_TURN_NANOS = Duration.ofMillis(2).toNanos();

    /**
     * @param interval between ticks. A message waits half of it on average.
     * @param gather about how long Redis takes to answer a batch, and to pass on those of other nodes
     */
    private record Pace(Duration interval, Duration gather) {}

    private static final Pace BUSY = new Pace(Duration.ofMillis(13), Duration.ofMillis(2));

    /** Where the load is high, less CPU time is worth a longer wait. */
    private static final Pace VERY_BUSY = new Pace(Duration.ofMillis(16), Duration.ofMillis(3));

    private enum Phase {
        /** From a tick until the turns that it began have run. */
        TAKING,
        /** Their commands are sent, and no thread starts until the answers have had time to arrive. */
        GATHERING,
        BETWEEN_BATCHES
    }

    private final Scheduler scheduler;
    private final int maxThreads;
    private final WriteBatching writes;
    private final Workload busy;
    private final Workload veryBusy;
    private final Deque<Runnable> turns = new ArrayDeque<>();
    private final List<Runnable> onNextTick = new ArrayList<>();
    private final List<Runnable> onGathered = new ArrayList<>();
    private Phase phase = Phase.BETWEEN_BATCHES;
    private int threads;
    private long turnBeganAt;
    private boolean isTickScheduled;

    /** @param maxThreads how many of the scheduler's threads it may take */
    public BatchTick(Scheduler scheduler, int maxThreads, WriteBatching writes) {
        this.scheduler = scheduler;
        this.maxThreads = maxThreads;
        this.writes = writes;
        this.busy = new Workload(BUSY_MESSAGES_PER_SECOND, scheduler.nanos());
        this.veryBusy = new Workload(VERY_BUSY_MESSAGES_PER_SECOND, scheduler.nanos());
    }

    /** Counts a message from a client or from another node. */
    void countMessage() {
        long now = scheduler.nanos();
        busy.count(now);
        veryBusy.count(now);
    }

    boolean isBusy() {
        return busy.isBusy(scheduler.nanos());
    }

    /** The action must be brief. */
    synchronized void onNext(Runnable action) {
        onNextTick.add(action);
        scheduleNext();
    }

    /** Runs a brief action once the answers to the present batch are in. Returns false, and does not, between batches. */
    synchronized boolean onceGathered(Runnable action) {
        return phase != Phase.BETWEEN_BATCHES && onGathered.add(action);
    }

    /**
     * Runs a board's turn: at once on an idle node. Otherwise it follows those that were queued before it, or goes to
     * another thread if one of them takes long.
     */
    void run(Runnable turn) {
        if (!queueIfBatching(turn)) {
            scheduler.execute(() -> runAlone(turn));
        }
    }

    private void runAlone(Runnable turn) {
        writes.holdCommands();
        try {
            turn.run();
        } finally {
            writes.sendHeldCommands();
        }
    }

    private synchronized boolean queueIfBatching(Runnable turn) {
        if (phase == Phase.BETWEEN_BATCHES && !isBusy()) {
            return false;
        }
        turns.add(turn);
        addThreadIfNeeded();
        scheduleNext();
        return true;
    }

    private Pace pace() {
        return veryBusy.isBusy(scheduler.nanos()) ? VERY_BUSY : BUSY;
    }

    /** Ticks follow the wall clock, so that all nodes of a board bring their edits at once. Skew costs only CPU time. */
    private void scheduleNext() {
        if (!isTickScheduled) {
            isTickScheduled = true;
            Duration interval = pace().interval;
            long sinceLast = ChronoUnit.NANOS.between(Instant.EPOCH, scheduler.instant()) % interval.toNanos();
            scheduler.schedule(interval.minusNanos(sinceLast), this::tick);
        }
    }

    /** A tick also ends whatever a long turn has kept waiting since the last one. */
    private void tick() {
        writes.sendHeldCommands();
        synchronized (this) {
            isTickScheduled = false;
            boolean beginsBatch = !onNextTick.isEmpty();
            boolean wasGathering = !onGathered.isEmpty();
            phase = beginsBatch && !wasGathering ? Phase.TAKING : Phase.BETWEEN_BATCHES;
            queueFirst(onNextTick);
            queueFirst(onGathered);
            addThreadIfNeeded();
            if (threads > 0 || isBusy()) {
                scheduleNext();
            }
        }
    }

    private synchronized void endGathering() {
        if (phase == Phase.GATHERING) {
            phase = Phase.BETWEEN_BATCHES;
            queueFirst(onGathered);
            addThreadIfNeeded();
        }
    }

    private void queueFirst(List<Runnable> actions) {
        if (!actions.isEmpty()) {
            List<Runnable> taken = List.copyOf(actions);
            actions.clear();
            turns.addFirst(() -> taken.forEach(Runnable::run));
        }
    }

    private void addThreadIfNeeded() {
        long now = scheduler.nanos();
        boolean isBehind =
                turns.size() > threads * TURNS_PER_THREAD || (!turns.isEmpty() && now - turnBeganAt > LONG_TURN_NANOS);
        if (isBehind && threads < maxThreads && phase != Phase.GATHERING) {
            threads++;
            turnBeganAt = now;
            scheduler.execute(this::runTurns);
        }
    }

    private void runTurns() {
        writes.holdCommands();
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
        if (phase == Phase.TAKING && turns.isEmpty()) {
            phase = Phase.GATHERING;
            scheduler.schedule(pace().gather, this::endGathering);
        }
        addThreadIfNeeded();
    }

    private synchronized @Nullable Runnable nextTurn() {
        turnBeganAt = scheduler.nanos();
        return turns.poll();
    }
}
