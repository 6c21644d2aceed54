package io.elysion.realtime.projection.save;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.elysion.realtime.projection.compaction.Compactor;
import io.elysion.realtime.projection.store.Storages;
import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.board.Namespace;
import io.elysion.realtime.shared.board.SaveTiming;
import io.elysion.realtime.shared.fleet.Fleet;
import io.elysion.realtime.shared.limit.MemoryBudget;
import io.elysion.realtime.shared.limit.RareWarning;
import io.elysion.realtime.shared.log.Keys;
import io.elysion.realtime.shared.log.LogPorts;
import io.elysion.realtime.shared.log.RedisUnavailableException;
import io.elysion.realtime.shared.log.SaveQueue;
import io.elysion.realtime.shared.log.SaveWait;
import io.elysion.realtime.shared.log.Subscriptions;
import io.elysion.realtime.shared.runtime.Futures;
import io.elysion.realtime.shared.runtime.Loop;
import io.elysion.realtime.shared.runtime.Retries;
import io.elysion.realtime.shared.runtime.Scheduler;
import io.github.resilience4j.retry.Retry;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.Comparator;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Claims the boards that are due, from all shards, and runs a {@link Projector} for each. */
public final class Projectors {
    private static final Logger LOG = LoggerFactory.getLogger(Projectors.class);
    private static final RareWarning REDIS_FAILED = new RareWarning(LOG);
    private static final int MAX_AT_ONCE = 16;
    private static final int FINAL_SAVE_TRIES = 3;
    private static final Duration EXTEND_EVERY = SaveQueue.CLAIM_LIFETIME.dividedBy(4);

    private final Projector projector;
    private final MemoryBudget memory;
    private final FoldCache folds;
    private final SaveQueue saveQueue;
    private final SaveWait saveWait;
    private final Subscriptions subscriptions;
    private final Fleet fleet;
    private final Scheduler scheduler;
    private final Set<Namespace> namespaces;
    private final Duration pollInterval;
    private final Loop dispatcher;
    private final Queue<Running> running = new ConcurrentLinkedQueue<>();

    /** For each shard, when to ask it for due boards. */
    private final AtomicLongArray nextLook = new AtomicLongArray(Keys.SHARDS);

    private long extendedAt;

    private record Running(SaveQueue.Claim claim, CompletableFuture<Boolean> done) {}

    /** @param pollInterval no longer than the shortest debounce, so that a board is noticed before it is due */
    public Projectors(
            Storages storages,
            LogPorts ports,
            Fleet fleet,
            Parking parking,
            Archive archive,
            Duration pollInterval,
            MemoryBudget memory,
            Scheduler scheduler,
            MeterRegistry registry) {
        this.memory = memory;
        this.folds = new FoldCache(memory, scheduler);
        this.saveQueue = ports.saveQueue();
        this.saveWait = new SaveWait(ports.entries(), saveQueue, scheduler);
        this.subscriptions = ports.subscriptions();
        this.fleet = fleet;
        this.scheduler = scheduler;
        this.namespaces = storages.byNamespace().keySet();
        this.pollInterval = pollInterval;
        this.projector = new Projector(
                storages,
                ports,
                folds,
                parking,
                new Compactor(storages, ports, fleet, memory, scheduler, registry),
                archive,
                scheduler);
        this.dispatcher = new Loop(scheduler, "projectors", this::dispatch);
        this.extendedAt = scheduler.nanos();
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
        dispatcher.startAfter(Duration.ZERO);
    }

    private void lookEverywhere() {
        IntStream.range(0, Keys.SHARDS).forEach(this::lookAt);
    }

    private void lookAt(int shard) {
        nextLook.set(shard, scheduler.nanos());
        dispatcher.wake();
    }

    /** Claims from the shard that has waited longest. Returns how long there is nothing else to do. */
    @SuppressWarnings("FutureReturnValueIgnored")
    private Duration dispatch() {
        long now = scheduler.nanos();
        if (now - extendedAt >= EXTEND_EVERY.toNanos()) {
            extendedAt = now;
            running.forEach(each -> saveQueue.extend(each.claim()));
            folds.expire();
        }
        // A large save that waits for memory must not keep small ones waiting too.
        int room = MAX_AT_ONCE - Math.max(0, running.size() - memory.waitingSaves());
        if (room <= 0 || !fleet.agreesOnStores()) {
            return pollInterval;
        }
        int shard = IntStream.range(0, Keys.SHARDS)
                .boxed()
                .min(Comparator.comparingLong(each -> nextLook.get(each) - now))
                .orElseThrow();
        long wait = nextLook.get(shard) - now;
        if (wait > 0) {
            return Duration.ofNanos(wait);
        }
        nextLook.set(shard, now + pollInterval.toNanos());
        try {
            SaveQueue.Claimed claimed = Futures.await(saveQueue.claim(shard, namespaces, room));
            claimed.nextDue()
                    .ifPresent(due -> nextLook.accumulateAndGet(shard, scheduler.nanos() + due.toNanos(), Math::min));
            claimed.claims().forEach(this::run);
        } catch (RedisUnavailableException e) {
            LOG.atDebug().addKeyValue("reason", e.getMessage()).log("Could not look for boards to save");
        }
        return Duration.ZERO;
    }

    private void run(SaveQueue.Claim claim) {
        Running projection = new Running(claim, new CompletableFuture<>());
        running.add(projection);
        scheduler.executeBlocking(() -> {
            try {
                memory.save(size -> {
                    projector.project(claim, size);
                    return true;
                });
            } catch (RuntimeException e) {
                REDIS_FAILED
                        .next()
                        .addKeyValue("boardId", claim.board().name())
                        .addKeyValue("reason", e.getMessage())
                        .log("A save was cut short, and is taken up again when its claim expires");
            } finally {
                running.remove(projection);
                projection.done().complete(true);
                dispatcher.wake();
            }
        });
    }

    /** Saves every board that is behind, then stops. What fails stays in the log for the next projector. */
    public void stop(Duration deadline) {
        long end = scheduler.nanos() + deadline.toNanos();
        Supplier<Duration> left = () -> Duration.ofNanos(end - scheduler.nanos());
        try {
            Futures.await(saveQueue.behind()).stream()
                    .filter(behind -> namespaces.contains(behind.board().namespace())
                            && !behind.isMissing()
                            && fleet.agreesOnStores())
                    .map(behind -> CompletableFuture.runAsync(
                            () -> saveFinally(behind.board(), left), scheduler::executeBlocking))
                    .toList()
                    .forEach(CompletableFuture::join);
        } catch (RedisUnavailableException e) {
            LOG.atWarn().addKeyValue("reason", e.getMessage()).log("Stopping without a final save of the log");
        }
        dispatcher.close();
        scheduler.awaitAll(running.stream().map(Running::done).toList(), left.get());
        folds.close();
    }

    private void saveFinally(BoardId board, Supplier<Duration> left) {
        Retry retry = Retry.of(
                "final save",
                Retries.upTo(FINAL_SAVE_TRIES, scheduler, SaveTiming::retryDelay)
                        .retryOnException(failure -> left.get().isPositive())
                        .build());
        try {
            retry.executeRunnable(() -> saveWait.await(board, left.get()));
        } catch (RuntimeException e) {
            LOG.atWarn()
                    .addKeyValue("boardId", board.name())
                    .addKeyValue("reason", e.getMessage())
                    .log("The final save failed, so the board's edits stay in the log");
        }
    }
}
