package io.elysion.realtime.command.socket;

import java.util.IdentityHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** Limits the bytes queued for all sockets of a node. A large frame counts once, however many sockets share it. */
final class OutputBudget {
    private static final int WORTH_TRACKING_BYTES = 2048;

    /** The memory of an array's header and of its slot in a queue. */
    static final int FRAME_OVERHEAD_BYTES = 32;

    private final long limit;
    private final AtomicLong queued = new AtomicLong();
    private final IdentityHashMap<byte[], Integer> holders = new IdentityHashMap<>();

    OutputBudget(long limit) {
        this.limit = limit;
    }

    boolean isSpent() {
        return queued.get() > limit;
    }

    /**
     * The reserve is a quarter on top of the limit. A frame that is already queued for another socket needs no room.
     */
    synchronized boolean hasReserveFor(byte[] frame) {
        return holders.containsKey(frame) || queued.get() + frame.length <= limit + limit / 4;
    }

    void take(byte[] frame) {
        boolean isFirst = frame.length < WORTH_TRACKING_BYTES || addHolders(frame, 1) == 1;
        queued.addAndGet(FRAME_OVERHEAD_BYTES + (isFirst ? frame.length : 0L));
    }

    void giveBack(byte[] frame) {
        boolean isLast = frame.length < WORTH_TRACKING_BYTES || addHolders(frame, -1) == 0;
        queued.addAndGet(-FRAME_OVERHEAD_BYTES - (isLast ? frame.length : 0L));
    }

    private synchronized int addHolders(byte[] frame, int more) {
        int count = holders.merge(frame, more, Integer::sum);
        if (count == 0) {
            holders.remove(frame);
        }
        return count;
    }
}
