package io.elysion.realtime.shared.limit;

import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One load or save. Its size shows only on the way, deep in a store or the engine, so it is bound to its thread. Small
 * jobs never wait. Larger ones run side by side as far as a pool allows, and beyond that they run one at a time.
 */
public final class Job implements AutoCloseable {
    private static final int FREE_KIB = 1024;
    private static final long TOO_LARGE_FOR_ANY_POOL = 1L << 40;
    private static final ThreadLocal<@Nullable Job> CURRENT = new ThreadLocal<>();

    private final MemoryBudget budget;
    private final LongConsumer onGrowth;
    private int pooledKib;
    private boolean isExclusive;
    private boolean isOver;

    Job(MemoryBudget budget, LongConsumer onGrowth) {
        this.budget = budget;
        this.onGrowth = onGrowth;
    }

    public static Optional<Job> current() {
        return Optional.ofNullable(CURRENT.get());
    }

    <T> T run(Supplier<T> work) {
        CURRENT.set(this);
        try {
            return work.get();
        } finally {
            CURRENT.remove();
        }
    }

    /**
     * Returns when the job's document may grow.
     *
     * @throws NoMemoryException if this is a load that does not fit
     */
    public void grow(long bytes, long more) {
        awaitTurn(bytes + more);
        onGrowth.accept(bytes + more);
        // yrs needs working memory beside what it keeps.
        budget.makeRoom(2 * more);
    }

    public void awaitTurn(long bytes) {
        if (!tryTurn(bytes)) {
            budget.exclusiveTurn.acquireUninterruptibly();
            becomeExclusive();
        }
    }

    /** For a job that {@link #tryTurn} has turned down, and that has let go of what it was reading. */
    public void awaitExclusiveTurn() {
        leavePool();
        awaitTurn(TOO_LARGE_FOR_ANY_POOL);
    }

    /** Whether the job may hold this much without waiting. Any thread may ask. */
    public synchronized boolean tryTurn(long bytes) {
        int lackingKib = (int) (bytes >> 10) - FREE_KIB - pooledKib;
        if (isExclusive || isOver || lackingKib <= 0) {
            return true;
        }
        if (budget.poolKib.tryAcquire(lackingKib)) {
            pooledKib += lackingKib;
            return true;
        }
        if (!budget.exclusiveTurn.hasQueuedThreads() && budget.exclusiveTurn.tryAcquire()) {
            becomeExclusive();
        }
        return isExclusive;
    }

    private synchronized void becomeExclusive() {
        isExclusive = true;
        leavePool();
    }

    private synchronized void leavePool() {
        budget.poolKib.release(pooledKib);
        pooledKib = 0;
    }

    @Override
    public synchronized void close() {
        isOver = true;
        leavePool();
        if (isExclusive) {
            budget.exclusiveTurn.release();
        }
    }
}
