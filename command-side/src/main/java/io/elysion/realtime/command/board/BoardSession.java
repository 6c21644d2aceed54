package io.elysion.realtime.command.board;

import io.elysion.realtime.command.commit.Broadcaster;
import io.elysion.realtime.command.commit.Committer;
import io.elysion.realtime.command.commit.Recipient;
import io.elysion.realtime.command.commit.Reply;
import io.elysion.realtime.command.commit.Result;
import io.elysion.realtime.command.journal.Journal;
import io.elysion.realtime.command.mailbox.Mailbox;
import io.elysion.realtime.command.presence.Presence;
import io.elysion.realtime.command.session.Acknowledgements;
import io.elysion.realtime.command.session.CloseCause;
import io.elysion.realtime.command.session.CloseReason;
import io.elysion.realtime.command.session.Outcome;
import io.elysion.realtime.command.session.Session;
import io.elysion.realtime.command.session.SessionPolicy;
import io.elysion.realtime.command.session.Socket;
import io.elysion.realtime.shared.board.Author;
import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.crdt.StateVector;
import io.elysion.realtime.shared.limit.Limit;
import io.elysion.realtime.shared.limit.NoMemoryException;
import io.elysion.realtime.shared.limit.RareWarning;
import io.elysion.realtime.shared.limit.TokenBucket;
import io.elysion.realtime.shared.wire.AwarenessEntry;
import io.elysion.realtime.shared.wire.Frames;
import io.elysion.realtime.shared.wire.MalformedException;
import io.elysion.realtime.shared.wire.Message;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One client on one board. It handles the client's messages in order, and commits the {@link Result} of each. */
final class BoardSession implements Session {
    private static final RareWarning REJECTED = new RareWarning(LoggerFactory.getLogger(BoardSession.class));

    /** Half of the board's thread. A small message can ask for much work, such as encoding the whole board. */
    private static final long WORK_NANOS_PER_SECOND = 500_000_000;

    private final BoardId id;
    private final SessionPolicy policy;
    private final Recipient recipient;
    private final Broadcaster broadcaster;
    private final Presence presence;
    private final Mailbox mailbox;
    private final BoardMetrics metrics;
    private final Consumer<BoardSession> onClosed;
    private final TokenBucket work;

    /** Messages that came while the session was joining or throttled. The socket's window bounds them. */
    private final Deque<Runnable> waiting = new ArrayDeque<>(1);

    private SessionState state = new SessionState.Joining();

    /** Why an edit was last refused for lack of room, until a sync reply brings it again. */
    private Outcome.@Nullable BoardFull refusedAsFull;

    private boolean hasRequestedSync;

    BoardSession(
            BoardId id,
            SessionPolicy policy,
            Socket socket,
            Broadcaster broadcaster,
            Presence presence,
            Mailbox mailbox,
            BoardMetrics metrics,
            Consumer<BoardSession> onClosed) {
        this.id = id;
        this.policy = policy;
        this.recipient = broadcaster.recipientFor(socket, policy);
        this.broadcaster = broadcaster;
        this.presence = presence;
        this.mailbox = mailbox;
        this.metrics = metrics;
        this.onClosed = onClosed;
        this.work = new TokenBucket(WORK_NANOS_PER_SECOND, mailbox.nanos());
    }

    @Override
    public void receive(byte[] message, Runnable handled) {
        inOrder(() -> take(message, handled));
    }

    @Override
    public void tooLarge(Runnable close) {
        inOrder(() -> {
            if (state instanceof SessionState.Entered entered) {
                showRefusal(entered.board());
            }
            close.run();
        });
    }

    @Override
    public void requestSync() {
        inOrder(this::askToSync);
    }

    @Override
    public void leave() {
        inOrder(this::depart);
    }

    private void inOrder(Runnable task) {
        mailbox.executeBatched(() -> {
            waiting.add(task);
            handleWaiting();
        });
    }

    /** Takes them one at a time, so that if one throws, the close that follows still finds the rest. */
    private void handleWaiting() {
        while (!waiting.isEmpty() && (state instanceof SessionState.Active || state instanceof SessionState.Closed)) {
            waiting.remove().run();
        }
    }

    private void take(byte[] message, Runnable handled) {
        if (!(state instanceof SessionState.Active active)) {
            handled.run();
            return;
        }
        Committer committer = active.board().committer();
        Journal journal = active.board().journal();
        if (journal.isPaused()) {
            waiting.addFirst(() -> take(message, handled));
            throttle(active);
            journal.afterPause(this::resume);
            return;
        }
        if (committer.isBackedUp()) {
            waiting.addFirst(() -> take(message, handled));
            throttle(active);
            committer.afterLogged(() -> mailbox.execute(this::resume));
            return;
        }
        long began = mailbox.nanos();
        try (Author.Scope scope = policy.author().inLogs()) {
            committer.commit(handle(Frames.parse(message), active));
        } catch (MalformedException e) {
            reject(policy.closeFor(CloseCause.MALFORMED), e.getMessage());
        } catch (NoMemoryException e) {
            // The node is full, not the board. The client keeps its edit, and brings it again when it reconnects.
            reject(policy.closeFor(CloseCause.NO_MEMORY), e.getMessage());
        } finally {
            // The socket reads on only as its edits are logged, so a slow log slows the sender and no queue grows.
            committer.afterLogged(handled);
        }
        throttleIfCostly(began);
    }

    private Result handle(Message message, SessionState.Active active) {
        return switch (message) {
            case Message.Edit edit -> takeEdit(edit, active.board(), active.syncRequests());
            case Message.SyncRequest request -> answerSync(StateVector.scan(request.stateVector()), active.board());
            case Message.Awareness awareness -> {
                if (!presence.receive(
                        recipient.participant(),
                        awareness.update(),
                        active.board().journal().document()::authorOf)) {
                    metrics.hits.count(Limit.AWARENESS);
                }
                yield Result.NOTHING;
            }
            case Message.QueryAwareness query ->
                Result.of(new Reply.Notice(recipient, Frames.awareness(AwarenessEntry.encode(presence.present()))));
            case Message.Other other -> {
                policy.onOtherMessage(other);
                yield Result.NOTHING;
            }
        };
    }

    private Result answerSync(StateVector held, LoadedBoard board) {
        CloseReason refusal = policy.refusalToSync(held, board.view());
        if (refusal != null) {
            close(refusal);
            return Result.NOTHING;
        }
        Acknowledgements acknowledgements = policy.acknowledgements();
        if (acknowledgements != null) {
            if (acknowledgements.syncRequested(held)) {
                board.committer().dropAcknowledgements(recipient);
            }
            // The client waits to have a sync reply acknowledged. For its first, it was asked as it entered.
            if (hasRequestedSync) {
                askToSync();
            }
        }
        hasRequestedSync = true;
        return Result.of(new Reply.SyncReply(recipient, board.syncReplies().to(held)));
    }

    private Result takeEdit(Message.Edit edit, LoadedBoard board, SyncRequests syncRequests) {
        Intake.Taken taken = board.intake().take(edit.update(), edit.isSyncReply(), policy, recipient);
        boolean leavesGap = edit.isSyncReply() && !syncRequests.answered();
        Result result = taken.result();
        switch (taken.outcome()) {
            case Outcome.Applied applied -> {
                accepted(edit, leavesGap, board, syncRequests);
                recipient.saveState().editApplied();
            }
            case Outcome.NothingNew nothing -> accepted(edit, leavesGap, board, syncRequests);
            case Outcome.HasGap gap -> {
                metrics.gaps.increment();
                recipient.saveState().editHadGap();
                // What the update builds on may be in the log already.
                board.journal().requestCheck();
                syncRequests.askToFillGap(gap.clocks(), () -> end(CloseCause.OUT_OF_SYNC));
                result = noticeIfFull();
            }
            case Outcome.BoardFull full -> {
                showRefusal(board);
                refusedAsFull = full;
                result = noticeIfFull();
            }
            case Outcome.Dropped dropped -> showRefusal(board);
            case Outcome.Deferred deferred -> {
                showRefusal(board);
                mailbox.when(deferred.settled(), settled -> askToSync(), failure -> {});
            }
            case Outcome.Rejected rejected -> {
                showRefusal(board);
                reject(rejected.reason(), rejected.detail());
            }
        }
        result = withReceipt(result, edit, taken.outcome(), leavesGap);
        return recipient.saveState().needsShowing() || edit.isSyncReply()
                ? result.and(new Reply.ShowSaveState(recipient))
                : result;
    }

    private Result withReceipt(Result result, Message.Edit edit, Outcome outcome, boolean leavesGap) {
        Acknowledgements acknowledgements = policy.acknowledgements();
        if (acknowledgements == null || leavesGap || outcome instanceof Outcome.Rejected) {
            return result;
        }
        if (outcome instanceof Outcome.Applied || outcome instanceof Outcome.NothingNew) {
            return result.and(
                    new Reply.Acknowledge(recipient, acknowledgements.acknowledgement(), acknowledgements.taken(edit)));
        }
        acknowledgements.notTaken(edit);
        return outcome instanceof Outcome.HasGap
                ? result
                : result.and(new Reply.Send(recipient, acknowledgements.refusal()));
    }

    private void accepted(Message.Edit edit, boolean leavesGap, LoadedBoard board, SyncRequests syncRequests) {
        if (leavesGap) {
            showRefusal(board);
            // The close waits for the end of the turn, by when the part that was taken is committed.
            mailbox.atEndOfTurn(() -> end(CloseCause.OUT_OF_SYNC));
        } else if (edit.isSyncReply()) {
            refusedAsFull = null;
            recipient.saveState().syncReplyTaken();
            syncRequests.settle();
        }
    }

    private void showRefusal(LoadedBoard board) {
        recipient.saveState().editRefused(board.journal().saveState());
    }

    private Result noticeIfFull() {
        byte[] notice = refusedAsFull == null ? null : policy.boardIsFull(refusedAsFull);
        return notice == null ? Result.NOTHING : Result.of(new Reply.Notice(recipient, notice));
    }

    private void throttleIfCostly(long began) {
        long now = mailbox.nanos();
        work.spend(now - began, began);
        long debt = work.debtNanos(now);
        if (debt > 0 && state instanceof SessionState.Active active) {
            metrics.hits.count(Limit.SOCKET_TIME);
            throttle(active);
            mailbox.schedule(Duration.ofNanos(debt), this::resume);
        }
    }

    private void throttle(SessionState.Active active) {
        state = new SessionState.Throttled(active.board(), active.syncRequests());
    }

    private void resume() {
        if (state instanceof SessionState.Throttled throttled) {
            state = new SessionState.Active(throttled.board(), throttled.syncRequests());
            handleWaiting();
        }
    }

    /** The board is open and holds all that was logged when the client asked. */
    void enter(LoadedBoard board) {
        if (!(state instanceof SessionState.Joining)) {
            return;
        }
        try (Author.Scope scope = policy.author().inLogs()) {
            CloseReason refusal = policy.refusalAtEntry(board.view());
            if (refusal != null) {
                close(refusal);
                return;
            }
        }
        state = new SessionState.Active(
                board, new SyncRequests(board.journal().document(), board.committer(), recipient, mailbox));
        broadcaster.add(recipient);
        presence.join();
        byte[] greeting = policy.greeting();
        if (greeting != null) {
            board.committer().commit(Result.of(new Reply.Notice(recipient, greeting)));
        }
        askToSync();
        board.committer().commit(Result.of(new Reply.ShowSaveState(recipient), new Reply.ShowPresence(recipient)));
        handleWaiting();
    }

    /** The board was read again from the store and the log, which may have lost edits that this client holds. */
    void boardReconciled() {
        recipient.saveState().boardReconciled();
        askToSync();
    }

    /** A save has made room in the log, so an edit that was refused for that may come again. */
    void logHasRoom() {
        if (refusedAsFull != null && refusedAsFull.untilSaved()) {
            refusedAsFull = null;
            askToSync();
        }
    }

    private void askToSync() {
        if (state instanceof SessionState.Entered entered) {
            entered.syncRequests().send();
        }
    }

    private void reject(CloseReason reason, @Nullable String detail) {
        try (Author.Scope scope = policy.author().inLogs()) {
            REJECTED.next()
                    .addKeyValue("boardId", id.name())
                    .addKeyValue("reason", detail)
                    .addKeyValue("closeCode", reason.code())
                    .log("Rejected a message");
        }
        close(reason);
    }

    void end(CloseCause cause) {
        close(policy.closeFor(cause));
    }

    private void close(CloseReason reason) {
        if (!(state instanceof SessionState.Closed)) {
            recipient.close(reason);
            depart();
            handleWaiting();
        }
    }

    private void depart() {
        if (state instanceof SessionState.Closed) {
            return;
        }
        if (state instanceof SessionState.Entered entered) {
            entered.syncRequests().settle();
        }
        state = new SessionState.Closed();
        broadcaster.remove(recipient);
        presence.leave(recipient.participant());
        onClosed.accept(this);
    }
}
