package io.elysion.realtime.command.socket;

import io.elysion.realtime.shared.limit.Buffers;
import java.util.IdentityHashMap;

/** Limits the bytes queued for all sockets of a node. A large frame counts once, however many sockets share it. */
final class OutputBudget {
    private static final int WORTH_TRACKING_BYTES = 2048;

    /** The memory of an array's header and of its slot in a queue. */
    static final int FRAME_OVERHEAD_BYTES = 32;

    private final Buffers queued;
    private final IdentityHashMap<byte[], Integer> holders = new IdentityHashMap<>();

    OutputBudget(Buffers queued) {
        this.queued = queued;
    }

    boolean isSpent() {
        return !queued.hasRoomFor(0);
    }

    /** A frame that is already queued for another socket needs no room. */
    synchronized boolean hasReserveFor(byte[] frame) {
        return holders.containsKey(frame) || queued.hasReserveFor(frame.length);
    }

    void take(byte[] frame) {
        boolean isFirst = frame.length < WORTH_TRACKING_BYTES || addHolders(frame, 1) == 1;
        queued.take(FRAME_OVERHEAD_BYTES + (isFirst ? frame.length : 0L));
    }

    void giveBack(byte[] frame) {
        boolean isLast = frame.length < WORTH_TRACKING_BYTES || addHolders(frame, -1) == 0;
        queued.giveBack(FRAME_OVERHEAD_BYTES + (isLast ? frame.length : 0L));
    }

    private synchronized int addHolders(byte[] frame, int more) {
        int count = holders.merge(frame, more, Integer::sum);
        if (count == 0) {
            holders.remove(frame);
        }
        return count;
    }
}
