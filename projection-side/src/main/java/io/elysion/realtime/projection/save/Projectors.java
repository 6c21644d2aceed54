package io.elysion.realtime.projection.save;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.elysion.realtime.projection.compaction.Compactor;
import io.elysion.realtime.projection.fold.Reconciler;
import io.elysion.realtime.projection.history.Archiver;
import io.elysion.realtime.projection.store.Storages;
import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.board.Namespace;
import io.elysion.realtime.shared.board.SaveTiming;
import io.elysion.realtime.shared.fleet.Fleet;
import io.elysion.realtime.shared.limit.MemoryBudget;
import io.elysion.realtime.shared.limit.RareWarning;
import io.elysion.realtime.shared.log.BoardLog;
import io.elysion.realtime.shared.log.BoardScripts;
import io.elysion.realtime.shared.log.Keys;
import io.elysion.realtime.shared.log.LogLifecycle;
import io.elysion.realtime.shared.log.SaveWait;
import io.elysion.realtime.shared.log.Schedule;
import io.elysion.realtime.shared.redis.Redis;
import io.elysion.realtime.shared.redis.RedisUnavailableException;
import io.elysion.realtime.shared.redis.Subscriptions;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.Comparator;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Claims the boards that are due, from all shards, and runs a projection for each. */
public final class Projectors {
    private static final Logger LOG = LoggerFactory.getLogger(Projectors.class);
    private static final RareWarning REDIS_FAILED = new RareWarning(LOG);

    private static final RareWarning LOOP_FAILED = new RareWarning(LOG);
    private static final int MAX_AT_ONCE = 16;
    private static final int FINAL_SAVE_TRIES = 3;
    private static final Duration EXTEND_EVERY = Schedule.CLAIM_LIFETIME.dividedBy(4);

    private final Projector projector;
    private final MemoryBudget memory;
    private final FoldCache folds;
    private final BoardLog log;
    private final Schedule schedule;
    private final Subscriptions subscriptions;
    private final Fleet fleet;
    private final Set<Namespace> namespaces;
    private final Duration pollInterval;

    private final Set<Schedule.Claim> running = ConcurrentHashMap.newKeySet();
    private final AtomicLongArray nextLook = new AtomicLongArray(Keys.SHARDS);
    private final Thread dispatcher =
            Thread.ofPlatform().daemon().name("projectors").unstarted(this::dispatch);
    private volatile boolean isStopped;

    /** @param pollInterval no longer than the shortest debounce, so that a board is noticed before it is due */
    public Projectors(
            Storages storages,
            BoardScripts scripts,
            Fleet fleet,
            Parking parking,
            Archiver archiver,
            Duration pollInterval,
            MemoryBudget memory,
            MeterRegistry registry) {
        this.memory = memory;
        this.folds = new FoldCache(memory);
        this.log = new BoardLog(scripts);
        this.schedule = new Schedule(scripts);
        this.subscriptions = scripts.redis().subscriptions();
        this.fleet = fleet;
        this.namespaces = storages.byNamespace().keySet();
        this.pollInterval = pollInterval;
        this.projector = new Projector(
                storages,
                scripts,
                new Reconciler(storages, log, new LogLifecycle(scripts)),
                folds,
                parking,
                new Compactor(storages, scripts, fleet, registry),
                archiver);
    }

    public void start() {
        lookEverywhere();
        subscriptions.subscribe(Keys.DUE_CHANNEL, new Subscriptions.Listener() {
            @Override
            public void subscribed() {
                lookEverywhere();
            }

            @Override
            public void message(byte[] shard) {
                lookAt(Integer.parseInt(new String(shard, UTF_8)));
            }
        });
        dispatcher.start();
    }

    private void lookEverywhere() {
        IntStream.range(0, Keys.SHARDS).forEach(this::lookAt);
    }

    private void lookAt(int shard) {
        nextLook.set(shard, System.nanoTime());
        LockSupport.unpark(dispatcher);
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void dispatch() {
        long extendedAt = System.nanoTime();
        while (!isStopped) {
            if (System.nanoTime() - extendedAt >= EXTEND_EVERY.toNanos()) {
                extendedAt = System.nanoTime();
                running.forEach(schedule::extend);
            }
            try {
                LockSupport.parkNanos(claimLongestWaiting());
            } catch (RuntimeException e) {
                LOOP_FAILED.next().setCause(e).log("Looking for boards to save failed, and is tried again");
            }
        }
    }

    /** Returns how long nothing else is to be done, in nanoseconds. */
    private long claimLongestWaiting() {
        if (running.size() >= MAX_AT_ONCE || !fleet.agreesOnStores()) {
            return pollInterval.toNanos();
        }
        long now = System.nanoTime();
        int shard = IntStream.range(0, Keys.SHARDS)
                .boxed()
                .min(Comparator.comparingLong(each -> nextLook.get(each) - now))
                .orElseThrow();
        long wait = nextLook.get(shard) - now;
        if (wait > 0) {
            return wait;
        }
        nextLook.set(shard, now + pollInterval.toNanos());
        try {
            Schedule.Claimed claimed = Redis.await(schedule.claim(shard, namespaces, MAX_AT_ONCE - running.size()));
            claimed.nextDue()
                    .ifPresent(due -> nextLook.accumulateAndGet(shard, System.nanoTime() + due.toNanos(), Math::min));
            claimed.claims().forEach(this::run);
        } catch (RedisUnavailableException e) {
            LOG.atDebug().addKeyValue("reason", e.getMessage()).log("Could not look for boards to save");
        }
        return 0;
    }

    private void run(Schedule.Claim claim) {
        running.add(claim);
        Thread.startVirtualThread(() -> {
            try {
                memory.run(() -> {
                    projector.project(claim);
                    return true;
                });
            } catch (RuntimeException e) {
                REDIS_FAILED
                        .next()
                        .addKeyValue("boardId", claim.board().name())
                        .addKeyValue("reason", e.getMessage())
                        .log("A save was cut short, and is taken up again when its claim expires");
            } finally {
                running.remove(claim);
                LockSupport.unpark(dispatcher);
            }
        });
    }

    /** Saves every board that is behind, then stops. What fails stays in the log for the next projector. */
    public void stop(Duration deadline) {
        long end = System.nanoTime() + deadline.toNanos();
        try (ExecutorService waits = Executors.newVirtualThreadPerTaskExecutor()) {
            for (Schedule.Behind behind : Redis.await(schedule.behind())) {
                if (namespaces.contains(behind.board().namespace()) && !behind.isMissing() && fleet.agreesOnStores()) {
                    waits.execute(() -> saveFinally(behind.board(), end));
                }
            }
        } catch (RedisUnavailableException e) {
            LOG.atWarn().addKeyValue("reason", e.getMessage()).log("Stopping without a final save of the log");
        }
        isStopped = true;
        while (!running.isEmpty() && System.nanoTime() - end < 0) {
            LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
        }
        folds.close();
    }

    private void saveFinally(BoardId board, long end) {
        for (int tries = 1; ; tries++) {
            try {
                SaveWait.await(log, schedule, board, Duration.ofNanos(end - System.nanoTime()));
                return;
            } catch (SaveWait.NotSavedException | RedisUnavailableException e) {
                if (tries == FINAL_SAVE_TRIES || System.nanoTime() - end >= 0) {
                    LOG.atWarn()
                            .addKeyValue("boardId", board.name())
                            .addKeyValue("reason", e.getMessage())
                            .log("The final save failed, so the board's edits stay in the log");
                    return;
                }
                LockSupport.parkNanos(SaveTiming.retryDelay(tries).toNanos());
            }
        }
    }
}
