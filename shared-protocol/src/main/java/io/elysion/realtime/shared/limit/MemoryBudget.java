package io.elysion.realtime.shared.limit;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * The memory that a node's documents may take. A save needs a second copy of its board, so room for a copy of the largest
 * one is always kept free, and {@link Job}s take turns to use it. The last eighth is for small boards only.
 */
public final class MemoryBudget {
    private static final long SMALL_BOARD_BYTES = 2L << 20;

    /** Keeps a board below the count of structs that the scanner accepts, so that its state can always be loaded. */
    private static final long MAX_SHARE_BYTES = 200L << 20;

    private static final long IDLE_UNLOAD_PAUSE_NANOS = Duration.ofSeconds(1).toNanos();
    private static final long IDLE_UNLOAD_TIMEOUT_MS = 2000;

    final Semaphore poolKib;
    final Semaphore exclusiveTurn = new Semaphore(1, true);

    private final long total;
    private final LongSupplier inUse;
    private final LimitHits hits;
    private final Semaphore heavyUpdates;

    private final NavigableMap<Long, Integer> largeBoardsBySize = new TreeMap<>();
    private final AtomicLong idleUnloadedAt = new AtomicLong(System.nanoTime() - IDLE_UNLOAD_PAUSE_NANOS);
    private long live;

    private volatile Consumer<BooleanSupplier> dropCopiesUntil = isEnough -> {};
    private volatile Supplier<CompletableFuture<?>> unloadIdleBoards = () -> CompletableFuture.completedFuture(true);

    /** @param inUse the memory of all documents in the process, whoever holds them */
    public MemoryBudget(long total, LongSupplier inUse, MeterRegistry registry) {
        this.total = total;
        this.inUse = inUse;
        this.heavyUpdates = new Semaphore(Math.clamp(total / MAX_SHARE_BYTES, 1, 64));
        this.hits = new LimitHits(registry);
        this.poolKib = new Semaphore((int) ((total / 16) >> 10));
        Gauge.builder("elysion.realtime.memory.budget", () -> total)
                .baseUnit("bytes")
                .description("The memory that documents may take")
                .register(registry);
    }

    public long total() {
        return total;
    }

    /** A board is full at this size. It is a little under what can be loaded, since other nodes add edits too. */
    public long share() {
        return Math.min(MAX_SHARE_BYTES, total * 42 / 100);
    }

    /** Permits to inspect an update of very many structs, which takes much of a small heap. */
    public Semaphore heavyUpdates() {
        return heavyUpdates;
    }

    public LimitHits hits() {
        return hits;
    }

    public MemoryAccount openAccount() {
        return new MemoryAccount(this);
    }

    /** Runs work that makes copies of a board on this thread. It may have to wait for its turn, but is never refused. */
    public <T> T run(Supplier<T> work) {
        return run(work, bytes -> {});
    }

    <T> T run(Supplier<T> work, LongConsumer onGrowth) {
        try (Job job = new Job(this, onGrowth)) {
            return job.run(work);
        }
    }

    public void dropCopiesWith(Consumer<BooleanSupplier> dropUntil) {
        dropCopiesUntil = dropUntil;
    }

    public void unloadIdleBoardsWith(Supplier<CompletableFuture<?>> unload) {
        unloadIdleBoards = unload;
    }

    /** Drops the copies that are kept only for the next save, until there is room or none is left. */
    public void makeRoom(long bytes) {
        BooleanSupplier isEnough = () -> inUse.getAsLong() + bytes <= total - total / 8;
        if (!isEnough.getAsBoolean()) {
            dropCopiesUntil.accept(isEnough);
        }
    }

    /** Starts early, because a board that grows cannot wait for it. */
    void unloadIdleIfTight() {
        long last = idleUnloadedAt.get();
        long now = System.nanoTime();
        if (now - last >= IDLE_UNLOAD_PAUSE_NANOS && isTight() && idleUnloadedAt.compareAndSet(last, now)) {
            var unused = unloadIdleBoards.get();
        }
    }

    void unloadIdleAndWait() {
        unloadIdleBoards
                .get()
                .completeOnTimeout(null, IDLE_UNLOAD_TIMEOUT_MS, TimeUnit.MILLISECONDS)
                .join();
    }

    synchronized boolean tryResize(long from, long to) {
        resize(from, to);
        if (committed() > (to > SMALL_BOARD_BYTES ? total - total / 8 : total)) {
            resize(to, from);
            return false;
        }
        return true;
    }

    synchronized void resize(long from, long to) {
        live += to - from;
        largeBoardsBySize.computeIfPresent(from, (size, count) -> count == 1 ? null : count - 1);
        if (to > SMALL_BOARD_BYTES) {
            largeBoardsBySize.merge(to, 1, Integer::sum);
        }
    }

    /** Small boards stop at the total. Beyond it, edits from other nodes have made a board grow. */
    synchronized boolean mustShed(long bytes) {
        return committed() > total + total / 16
                && largeBoardsBySize.higherKey(bytes) == null
                && bytes > SMALL_BOARD_BYTES;
    }

    private synchronized boolean isTight() {
        return committed() > total - total / 4;
    }

    private long committed() {
        long largest = largeBoardsBySize.isEmpty() ? 0 : largeBoardsBySize.lastKey();
        // Loads and sync replies need working memory, however small each board is.
        return live + Math.min(share(), Math.max(largest, total / 4));
    }
}
