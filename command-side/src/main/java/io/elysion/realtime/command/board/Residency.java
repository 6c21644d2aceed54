package io.elysion.realtime.command.board;

import io.elysion.realtime.command.door.BoardPolicy;
import io.elysion.realtime.command.door.Ending;
import io.elysion.realtime.command.door.SaveState;
import io.elysion.realtime.command.journal.Journal;
import io.elysion.realtime.shared.limit.Limit;
import io.elysion.realtime.shared.log.Leases;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides when a board leaves the node's memory: when it is idle, when memory is short, or when the node stops. Edits
 * that only this node holds keep it. Everything runs in the board's mailbox, unless it says so.
 */
final class Residency {
    private static final Logger LOG = LoggerFactory.getLogger(Residency.class);

    /** Guests and calls that keep the board loaded. {@link Boards} raises it, on any thread. */
    final AtomicInteger users = new AtomicInteger();

    private final LiveBoard board;
    private final BoardPolicy policy;
    private final Boards boards;
    private final Journal journal;

    private boolean isUnloadScheduled;
    private boolean isStopping;
    private boolean isCheckedForStop;
    private long idleSince;

    Residency(LiveBoard board, BoardPolicy policy, Boards boards, Journal journal) {
        this.board = board;
        this.policy = policy;
        this.boards = boards;
        this.journal = journal;
    }

    boolean isStopping() {
        return isStopping;
    }

    void release() {
        if (users.decrementAndGet() == 0) {
            idleSince = board.nanos();
            if (!isUnloadScheduled) {
                scheduleUnload(policy.unloadAfter());
            }
        }
    }

    private void scheduleUnload(Duration delay) {
        isUnloadScheduled = true;
        board.schedule(delay, () -> {
            isUnloadScheduled = false;
            unloadIfIdle();
        });
    }

    void unloadIfIdle() {
        if (board.isEnded() || users.get() > 0 || isUnloadScheduled) {
            return;
        }
        Duration left = policy.unloadAfter().minusNanos(board.nanos() - idleSince);
        if (left.isPositive()) {
            scheduleUnload(left);
        } else {
            unloadOnceSafe(() -> {});
        }
    }

    /** Any thread. The node is short of memory. Completes once the board is freed, or turns out to be needed. */
    CompletableFuture<?> unloadEarly() {
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        board.execute(() -> {
            if (board.isLoaded()) {
                unloadOnceSafe(() -> done.complete(true));
            } else {
                done.complete(false);
            }
        });
        return done;
    }

    private void unloadOnceSafe(Runnable then) {
        Runnable unload = () -> {
            if (!holdsOnlyCopy() && boards.removeIfUnused(board)) {
                long threshold = policy.compactAboveBytes();
                boolean isLarge =
                        threshold > 0 && board.isLoaded() && board.document().measure() > threshold;
                board.end(Ending.UNAVAILABLE, isLarge ? Leases.Departure.IDLE_AND_LARGE : Leases.Departure.IDLE);
            }
            then.run();
        };
        if (isUnsaved()) {
            // Redis may have lost the unsaved edits since the last check.
            journal.whenAtHead(unload);
        } else {
            unload.run();
        }
    }

    /** Any thread. The board ends once its edits are in the log, or else in the store. */
    void stop() {
        board.whileOpen(() -> {
            isStopping = true;
            journal.whenLogged(() -> board.endVisits(Ending.SHUTDOWN));
            if (board.isLoaded()) {
                journal.whenAtHead(this::saveForStop);
            } else {
                isCheckedForStop = true;
            }
        });
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void saveForStop() {
        isCheckedForStop = true;
        if (journal.isDegraded()) {
            journal.saveDirectly();
        } else {
            journal.whenLogged(journal::hurry);
        }
    }

    /** Any thread. The time for stopping is up. */
    void abandon() {
        board.whileOpen(() -> {
            journal.parkIfUnsaved("The node stopped while neither Redis nor the store took the board's edits");
            board.ended(Ending.SHUTDOWN);
        });
    }

    void afterTurn() {
        // Edits from other nodes cannot be refused, so a board that has outgrown this node sends its clients elsewhere.
        if (board.isLoaded() && !journal.memory().settle(board.replica().memoryBytes()) && !holdsOnlyCopy()) {
            board.hits().count(Limit.NODE_MEMORY);
            LOG.atWarn()
                    .addKeyValue("boardId", board.id().name())
                    .log("Board outgrew the node's memory and was unloaded");
            board.ended(Ending.NO_MEMORY);
        }
        if (isCheckedForStop && !(journal.isDegraded() ? isUnsaved() : journal.hasBacklog())) {
            board.ended(Ending.SHUTDOWN);
        }
    }

    private boolean holdsOnlyCopy() {
        return journal.hasBacklog() || (journal.isDegraded() && isUnsaved());
    }

    private boolean isUnsaved() {
        return board.isLoaded() && journal.saveState().status() != SaveState.Status.SAVED;
    }
}
