package io.elysion.realtime.projection.compaction;

import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.log.LogLifecycle;
import io.elysion.realtime.shared.runtime.Futures;
import io.elysion.realtime.shared.runtime.Scheduler;
import java.time.Duration;

/** A projector's hold on the edits of an open board. It lapses within seconds if the projector dies or loses Redis. */
final class BoardPause implements AutoCloseable {
    private static final Duration LIFETIME = Duration.ofSeconds(4);
    private static final Duration EXTEND_EVERY = Duration.ofSeconds(1);

    /** People wait meanwhile, so a node that is slower than this has the rebuild put off. */
    private static final Duration AGREEMENT_DEADLINE = Duration.ofSeconds(3);

    private static final Duration POLL_EVERY = Duration.ofMillis(25);

    private final BoardId board;
    private final String generation;
    private final LogLifecycle lifecycle;
    private final Scheduler scheduler;
    private volatile boolean isHeld;

    BoardPause(BoardId board, String generation, LogLifecycle lifecycle, Scheduler scheduler) {
        this.board = board;
        this.generation = generation;
        this.lifecycle = lifecycle;
        this.scheduler = scheduler;
    }

    /** Blocks. Tells whether every node has stopped taking edits. */
    boolean begin() {
        isHeld = Futures.await(lifecycle.pause(board, generation, LIFETIME));
        scheduler.schedule(EXTEND_EVERY, this::keep);
        return isHeld && awaitAgreement();
    }

    /** Blocks. A node that opens the board during the pause has to agree too. */
    boolean awaitAgreement() {
        long deadline = scheduler.nanos() + AGREEMENT_DEADLINE.toNanos();
        while (true) {
            LogLifecycle.Pausing state = Futures.await(lifecycle.extendPause(board, generation, LIFETIME));
            if (state != LogLifecycle.Pausing.WAITING || scheduler.nanos() - deadline >= 0) {
                return state == LogLifecycle.Pausing.AGREED;
            }
            scheduler.sleep(POLL_EVERY);
        }
    }

    private void keep() {
        if (isHeld) {
            var unused = lifecycle.extendPause(board, generation, LIFETIME);
            scheduler.schedule(EXTEND_EVERY, this::keep);
        }
    }

    @Override
    public void close() {
        if (isHeld) {
            isHeld = false;
            var unused = lifecycle.extendPause(board, generation, Duration.ZERO);
        }
    }
}
