package io.elysion.realtime.command.socket;

import java.util.concurrent.atomic.AtomicLong;

/** Limits the memory of received messages that no board has handled yet, for all clients of a node together. */
public final class ByteBudget {
    private final AtomicLong left;

    public ByteBudget(long bytes) {
        left = new AtomicLong(bytes);
    }

    /**
     * Counts the bytes even beyond the limit, since they have arrived already. Returns false if the limit is exceeded.
     */
    public boolean take(long bytes) {
        return left.addAndGet(-bytes) >= 0;
    }

    public void giveBack(long bytes) {
        left.addAndGet(bytes);
    }

    boolean isSpent() {
        return left.get() <= 0;
    }
}
