package io.elysion.realtime.command.board;

import io.elysion.realtime.command.door.CloseReason;
import io.elysion.realtime.command.door.Ending;
import io.elysion.realtime.command.door.Outcome;
import io.elysion.realtime.command.door.SaveState;
import io.elysion.realtime.command.door.Socket;
import io.elysion.realtime.command.door.Visit;
import io.elysion.realtime.command.door.Visitor;
import io.elysion.realtime.command.presence.Seat;
import io.elysion.realtime.shared.board.Author;
import io.elysion.realtime.shared.crdt.StateVector;
import io.elysion.realtime.shared.fleet.Attendance;
import io.elysion.realtime.shared.limit.Limit;
import io.elysion.realtime.shared.limit.RareWarning;
import io.elysion.realtime.shared.limit.TokenBucket;
import io.elysion.realtime.shared.wire.AwarenessEntry;
import io.elysion.realtime.shared.wire.Frames;
import io.elysion.realtime.shared.wire.MalformedException;
import io.elysion.realtime.shared.wire.Message;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One socket on a board: its messages in order, and what it has been told. */
final class Guest implements Visit {
    private static final Logger LOG = LoggerFactory.getLogger(Guest.class);
    private static final RareWarning REJECTED = new RareWarning(LOG);

    /** Half of the board's thread. A small message can ask for much, such as the whole board. */
    private static final long WORK_NANOS_PER_SECOND = 500_000_000;

    private final LiveBoard board;
    private final Visitor visitor;
    private final Socket socket;
    private final Seat seat;
    private final TokenBucket work;
    private final SyncRequests syncRequests;
    private final SaveStateView saveState;
    private final Attendance.Attendee attendee;

    /** What arrived before the guest could enter, or while it rests. The socket's window bounds it. */
    private @Nullable Deque<Runnable> early = new ArrayDeque<>(4);

    private boolean isGone;
    private boolean isResting;
    private boolean hasUnflushed;

    private Outcome.@Nullable BoardFull foundFull;

    Guest(LiveBoard board, Visitor visitor, Socket socket) {
        this.board = board;
        this.visitor = visitor;
        this.socket = socket;
        this.seat = new Seat(visitor.author().user(), visitor::presentedAs);
        this.attendee = new Attendance.Attendee(visitor.author().user(), visitor.mayEdit(), Instant.now());
        this.syncRequests = new SyncRequests(board, this);
        this.saveState = new SaveStateView(visitor.mayEdit(), this::tell);
        this.work = new TokenBucket(WORK_NANOS_PER_SECOND, board.nanos());
    }

    @Override
    public void receive(byte[] message, Runnable handled) {
        board.receive(() -> inOrder(() -> take(message, handled)));
    }

    private void take(byte[] message, Runnable handled) {
        if (isGone) {
            handled.run();
            return;
        }
        if (board.syncReplies().arePilingUp()) {
            rest().addFirst(() -> take(message, handled));
            board.journal().whenLogged(() -> board.execute(this::wake));
            return;
        }
        long began = board.nanos();
        try (Author.Scope scope = visitor.author().inLogs()) {
            handle(Frames.parse(message));
        } catch (MalformedException e) {
            reject(visitor.closeFor(Ending.MALFORMED), e.getMessage());
        } finally {
            board.journal().whenLogged(handled);
        }
        restIfCostly(began);
    }

    private void restIfCostly(long began) {
        long now = board.nanos();
        work.spend(now - began, began);
        long debt = work.debtNanos(now);
        if (debt > 0 && !isGone) {
            board.hits().count(Limit.SOCKET_TIME);
            rest();
            board.schedule(Duration.ofNanos(debt), this::wake);
        }
    }

    /** Returns where its messages wait meanwhile. */
    private Deque<Runnable> rest() {
        isResting = true;
        if (early == null) {
            early = new ArrayDeque<>();
        }
        return early;
    }

    private void wake() {
        isResting = false;
        handleEarly();
    }

    @Override
    public void leave() {
        board.receive(() -> inOrder(this::depart));
    }

    private void inOrder(Runnable task) {
        if (early != null) {
            early.add(task);
        } else {
            task.run();
        }
    }

    /** The board is loaded and has reached the head of its log. */
    void enter() {
        if (isGone) {
            return;
        }
        try (Author.Scope scope = visitor.author().inLogs()) {
            CloseReason refusal = visitor.refusalAtEntry(board);
            if (refusal != null) {
                close(refusal);
                return;
            }
        }
        board.showSaveState();
        board.audience().add(this);
        board.presence().join();
        syncRequests.send();
        board.journal().whenLogged(() -> {
            showSaveState();
            for (AwarenessEntry present : board.presence().present()) {
                send(Frames.awareness(AwarenessEntry.encode(List.of(present))));
            }
        });
        handleEarly();
    }

    private void handleEarly() {
        // One at a time, so that if one fails, the close that follows still finds the rest.
        while (early != null && !early.isEmpty() && (isGone || !isResting)) {
            early.remove().run();
        }
        if (isGone || !isResting) {
            early = null;
        }
    }

    private void handle(Message message) {
        switch (message) {
            case Message.Edit edit -> takeEdit(edit);
            case Message.SyncRequest request -> answerSync(StateVector.scan(request.stateVector()));
            case Message.Awareness awareness -> {
                if (!board.presence().hear(seat, awareness.update(), board::authorOf)) {
                    board.hits().count(Limit.AWARENESS);
                }
            }
            case Message.QueryAwareness query ->
                send(Frames.awareness(AwarenessEntry.encode(board.presence().present())));
            case Message.Other other -> visitor.onOtherMessage(other);
        }
    }

    private void answerSync(StateVector held) {
        CloseReason refusal = visitor.refusalToSync(held, board);
        if (refusal != null) {
            close(refusal);
            return;
        }
        SyncReplies replies = board.syncReplies();
        List<byte[]> frames = replies.to(held);
        replies.waitForLog(frames);
        board.journal().whenLogged(() -> {
            replies.sent(frames);
            frames.forEach(this::send);
            flush();
        });
    }

    private void takeEdit(Message.Edit edit) {
        Outcome outcome = board.intake().take(visitor, this, edit.update(), edit.isSyncReply());
        if (edit.isSyncReply()
                && !syncRequests.answered()
                && (outcome instanceof Outcome.Applied || outcome instanceof Outcome.NothingNew)) {
            showRefusal();
            end(Ending.OUT_OF_SYNC);
            return;
        }
        switch (outcome) {
            case Outcome.Applied applied -> {
                taken(edit);
                saveState.editApplied();
            }
            case Outcome.NothingNew nothing -> taken(edit);
            case Outcome.HasGap gap -> {
                saveState.editHadGap();
                board.gapFound();
                syncRequests.send();
                if (foundFull != null) {
                    tell(foundFull);
                }
            }
            case Outcome.BoardFull full -> {
                showRefusal();
                foundFull = full;
                tell(full);
            }
            case Outcome.Dropped dropped -> saveState.editTurnedDown();
            case Outcome.Rejected rejected -> {
                showRefusal();
                reject(rejected.reason(), rejected.detail());
            }
        }
        if (!isGone && (saveState.needsShowing() || edit.isSyncReply())) {
            board.showSaveState();
            board.journal().whenLogged(this::showSaveState);
        }
    }

    void owes(StateVector clocks) {
        syncRequests.expect(clocks);
    }

    /** It does not wait for the log, because a close may follow at once. */
    private void showRefusal() {
        saveState.editTurnedDown();
        saveState.show(board.journal().saveState());
    }

    @Override
    public void tooLarge(Runnable close) {
        board.receive(() -> inOrder(() -> {
            if (!isGone) {
                showRefusal();
            }
            close.run();
        }));
    }

    private void taken(Message.Edit edit) {
        if (edit.isSyncReply()) {
            foundFull = null;
            saveState.syncReplyTaken();
            syncRequests.settle();
        }
    }

    void retryIfLogWasFull() {
        if (foundFull != null && foundFull.untilSaved()) {
            foundFull = null;
            syncRequests.send();
        }
    }

    private void tell(Outcome.BoardFull full) {
        byte[] notice = visitor.boardIsFull(full.untilSaved());
        if (notice != null) {
            send(notice);
        }
    }

    /** The board was made whole again without this client, which may hold more. */
    void resync() {
        saveState.boardReconciled();
        syncRequests.send();
    }

    void showSaveState() {
        SaveState state = board.audience().saveState();
        if (state != null) {
            saveState.show(state);
        }
    }

    private void tell(SaveState state) {
        byte[] frame = visitor.saveStateFrame(state);
        if (frame != null) {
            send(frame);
        }
    }

    Attendance.Attendee attendee() {
        return attendee;
    }

    Seat seat() {
        return seat;
    }

    void send(byte[] frame) {
        if (!isGone) {
            socket.send(frame);
            hasUnflushed = true;
            board.audience().noteUnflushed();
        }
    }

    void flush() {
        if (hasUnflushed) {
            hasUnflushed = false;
            socket.flush();
        }
    }

    private void reject(CloseReason reason, @Nullable String detail) {
        try (Author.Scope scope = visitor.author().inLogs()) {
            REJECTED.next()
                    .addKeyValue("boardId", board.id().name())
                    .addKeyValue("reason", detail)
                    .addKeyValue("closeCode", reason.code())
                    .log("Rejected a message");
        }
        close(reason);
    }

    void end(Ending ending) {
        close(visitor.closeFor(ending));
    }

    private void close(CloseReason reason) {
        if (!isGone) {
            socket.close(reason);
            depart();
            handleEarly();
        }
    }

    private void depart() {
        if (!isGone) {
            isGone = true;
            syncRequests.settle();
            board.departed(this);
        }
    }
}
