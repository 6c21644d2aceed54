package io.elysion.realtime.shared.limit;

import java.util.concurrent.atomic.AtomicLong;

/**
 * The part of the {@link MemoryBudget} that one kind of message takes while it is on its way. Every message passes here,
 * so it takes no lock.
 */
public final class Buffers {
    private final MemoryBudget budget;
    private final long limit;
    private final AtomicLong taken = new AtomicLong();

    Buffers(MemoryBudget budget, long limit) {
        this.budget = budget;
        this.limit = limit;
    }

    /** Counts the bytes even beyond the limit, since they exist already. Returns false if the limit is exceeded. */
    public boolean take(long bytes) {
        taken.addAndGet(bytes);
        return hasRoomFor(0);
    }

    public void giveBack(long bytes) {
        taken.addAndGet(-bytes);
    }

    /** A quarter of the limit is always there. The rest must fit the node's budget too. */
    public boolean hasRoomFor(long bytes) {
        long wanted = taken.get() + bytes;
        return wanted <= limit / 4 || (wanted <= limit && budget.used() + bytes <= budget.total());
    }

    /** The reserve is a quarter on top of the limit. */
    public boolean hasReserveFor(long bytes) {
        return taken.get() + bytes <= limit + limit / 4;
    }

    long taken() {
        return taken.get();
    }
}
