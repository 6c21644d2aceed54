package io.elysion.realtime.shared.limit;

import org.jspecify.annotations.Nullable;

/** A part of the {@link MemoryBudget}, held until it is closed. Any thread may call it, and no call waits. */
public final class Reservation implements AutoCloseable {
    /** Covers an empty board's own objects, and spares most edits the budget's lock. */
    private static final long STEP_BYTES = 16 << 10;

    /** The owner of a document that stays in memory. Any thread may call it. */
    public interface Holder {
        /** Whether nobody would notice if it let go. It must take no lock. */
        default boolean isIdle() {
            return true;
        }

        /** Closes the reservation as soon as that loses no edit. It must not block. */
        void giveWay();
    }

    enum Use {
        DOCUMENT,
        WORK,
        SAVE
    }

    final Use use;
    final long number;
    private final MemoryBudget budget;

    // The budget changes these, under its lock.
    volatile long bytes;
    volatile @Nullable Holder holder;
    boolean isGivingWay;
    boolean isClosed;

    Reservation(MemoryBudget budget, Use use, long number) {
        this.budget = budget;
        this.use = use;
        this.number = number;
    }

    /** From now on, the holder may be asked to give way. */
    public void heldBy(Holder owner) {
        holder = owner;
    }

    /** Idle documents give way to it, and to a document so do those that are larger. */
    public boolean tryGrowTo(long wanted) {
        return rounded(wanted) <= bytes || budget.tryGrow(this, rounded(wanted), 0, rounded(wanted));
    }

    /** @throws NoMemoryException if {@link #tryGrowTo} fails */
    public void growTo(long wanted) {
        if (!tryGrowTo(wanted)) {
            throw new NoMemoryException(rounded(wanted));
        }
    }

    /**
     * Like {@link #growTo}, for a document that is about to be loaded. A large one must leave room for the others to
     * grow, and only those of twice its size give way. Otherwise boards of one size would unload each other in turn.
     */
    public void growToLoad(long wanted) {
        long spare = budget.isLarge(wanted) ? budget.total() / 16 : 0;
        if (rounded(wanted) > bytes && !budget.tryGrow(this, rounded(wanted), spare, 2 * rounded(wanted))) {
            throw new NoMemoryException(wanted);
        }
    }

    /** Notes what is in memory already. If that is too much, the largest documents give way, which may be this one. */
    public void settle(long held) {
        if (rounded(held) != bytes) {
            budget.settle(this, rounded(held));
        }
    }

    /** Grows with the document that is being loaded or saved. */
    public SizeCheck asSizeCheck() {
        return (encoded, inspection) -> growTo(MemoryBudget.bytesToLoadOrSave(encoded, inspection));
    }

    private static long rounded(long bytes) {
        return Math.ceilDiv(bytes, STEP_BYTES) * STEP_BYTES;
    }

    @Override
    public void close() {
        budget.close(this);
    }
}
