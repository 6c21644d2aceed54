package io.elysion.realtime.command.board;

import static java.util.Objects.requireNonNull;

import io.elysion.realtime.command.commit.Broadcaster;
import io.elysion.realtime.command.commit.Committer;
import io.elysion.realtime.command.commit.Result;
import io.elysion.realtime.command.document.DocumentType;
import io.elysion.realtime.command.journal.BoardLoader;
import io.elysion.realtime.command.journal.Journal;
import io.elysion.realtime.command.journal.JournalListener;
import io.elysion.realtime.command.journal.Journals;
import io.elysion.realtime.command.mailbox.BatchTick;
import io.elysion.realtime.command.mailbox.Mailbox;
import io.elysion.realtime.command.presence.Presence;
import io.elysion.realtime.command.presence.PresenceRelay;
import io.elysion.realtime.command.session.CloseCause;
import io.elysion.realtime.command.session.Session;
import io.elysion.realtime.command.session.SessionPolicy;
import io.elysion.realtime.command.session.Socket;
import io.elysion.realtime.shared.board.Author;
import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.crdt.Change;
import io.elysion.realtime.shared.crdt.Origins;
import io.elysion.realtime.shared.crdt.Update;
import io.elysion.realtime.shared.fleet.Attendance;
import io.elysion.realtime.shared.fleet.Fleet;
import io.elysion.realtime.shared.limit.Limit;
import io.elysion.realtime.shared.limit.NoMemoryException;
import io.elysion.realtime.shared.limit.RareWarning;
import io.elysion.realtime.shared.limit.Reservation;
import io.elysion.realtime.shared.log.BoardLog;
import io.elysion.realtime.shared.log.Edit;
import io.elysion.realtime.shared.log.Leases;
import io.elysion.realtime.shared.log.LogPorts;
import io.elysion.realtime.shared.port.BoardDeletedException;
import io.elysion.realtime.shared.runtime.Scheduler;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One board in this node's memory, from its load to its close. It moves through the {@link BoardState}s, and lets its
 * sessions in and out. Everything here runs on the board's thread, unless it says so.
 */
final class Board implements JournalListener, Reservation.Holder {
    private static final Logger LOG = LoggerFactory.getLogger(Board.class);
    private static final RareWarning NO_MEMORY = new RareWarning(LOG);

    private final BoardId id;
    private final DocumentType type;
    private final Author opener;
    private final Boards boards;
    private final Journals journals;
    private final BoardLog log;

    private final Fleet fleet;
    private final Scheduler scheduler;
    private final BoardMetrics metrics;
    private final Mailbox mailbox;
    private final BoardLoader loader;
    private final Presence presence;
    private final Broadcaster broadcaster;
    private final DocChannel channel;
    private final StoreWatch storeWatch;
    private final LimitWatch limitWatch;
    private final IdleTimer idleTimer;
    private final Calls calls;
    private final Map<BoardSession, Attendance.Attendee> sessions = new LinkedHashMap<>();

    /** For each, whether it asked before the load began. */
    private final Map<BoardSession, Boolean> awaitingOpen = new LinkedHashMap<>(2);

    private final CompletableFuture<Boolean> closed = new CompletableFuture<>();

    private BoardState state = new BoardState.Loading(new ArrayList<>());
    private Attendance.@Nullable Degraded reportedAsDegraded;
    private boolean mustGiveWay;

    /** @param opener whose request the load is logged under */
    Board(
            BoardId id,
            DocumentType type,
            Author opener,
            Boards boards,
            Journals journals,
            LogPorts ports,
            PresenceRelay presenceRelay,
            Fleet fleet,
            Scheduler scheduler,
            BatchTick batchTick,
            BoardMetrics metrics) {
        this.id = id;
        this.type = type;
        this.opener = opener;
        this.boards = boards;
        this.journals = journals;
        this.log = ports.entries();

        this.fleet = fleet;
        this.scheduler = scheduler;
        this.metrics = metrics;
        mailbox = new Mailbox(scheduler, batchTick, this::afterTurn, this::fail);
        loader = journals.loaderOf(id, opener);
        presence = new Presence(id, presenceRelay, mailbox);
        broadcaster = new Broadcaster(presence, mailbox, metrics.fannedOutFrames);
        channel = new DocChannel(id, type, ports, presence, mailbox);
        storeWatch = new StoreWatch(fleet, mailbox);
        limitWatch = new LimitWatch(id, type.policy(), ports.lifecycle(), fleet.attendance(), metrics);
        idleTimer = new IdleTimer(type.policy().unloadAfter(), mailbox, () -> unloadIfSafe(() -> {}));
        calls = new Calls(mailbox, () -> state, idleTimer);
    }

    BoardId id() {
        return id;
    }

    IdleTimer idleTimer() {
        return idleTimer;
    }

    Calls calls() {
        return calls;
    }

    /** Completes once the board has closed and given back its lease. */
    CompletableFuture<Boolean> closed() {
        return closed;
    }

    /** Any thread. */
    void load() {
        mailbox.execute(() -> {
            presence.open();
            channel.subscribe();
            mailbox.when(mailbox.offload(loader::load), this::prepare, this::loadFailed);
        });
    }

    private void prepare(BoardLoader.Loaded fresh) {
        if (!(state instanceof BoardState.Loading loading)) {
            fresh.replica().close();
            // The load may have renewed the lease after the close released it.
            var unused = loader.release(Leases.Departure.INTERRUPTED);
            return;
        }
        Journal journal = journals.open(loader, fresh, type, mailbox, this);
        LoadedBoard board =
                LoadedBoard.of(type, journal, new Committer(id, journal, log, broadcaster), loader, presence, mailbox);
        loader.memory().heldBy(this);
        state = new BoardState.Preparing(board);
        channel.deliverTo(board);
        mailbox.scheduleRoutine(Leases.RENEW_EVERY, this::tick);
        loading.calls().forEach(call -> call.accept(board));
        CompletableFuture<?> prepared = type.prepare(boards.handle(type, id.name()), scheduler::executeBlocking);
        // A client may fetch what notices announce once it is synced, and would miss one from before the subscription.
        mailbox.when(prepared.thenCompose(done -> channel.listening()), listening -> open(), this::loadFailed);
    }

    private void open() {
        if (state instanceof BoardState.Preparing(LoadedBoard board)) {
            state = new BoardState.Open(board);
            awaitingOpen.forEach((session, precedesLoad) -> admit(session, board, precedesLoad));
            awaitingOpen.clear();
        }
    }

    private void loadFailed(Throwable failure) {
        if (state instanceof BoardState.Closed) {
            return;
        }
        try (Author.Scope scope = opener.inLogs()) {
            if (failure instanceof BoardDeletedException) {
                close(CloseCause.DELETED);
            } else if (failure instanceof NoMemoryException) {
                NO_MEMORY
                        .next()
                        .addKeyValue("boardId", id.name())
                        .addKeyValue("reason", failure.getMessage())
                        .log("Board was refused for lack of memory");
                close(CloseCause.NO_MEMORY);
            } else {
                LOG.atError()
                        .addKeyValue("boardId", id.name())
                        .setCause(failure)
                        .log("Board could not be loaded");
                close(CloseCause.UNAVAILABLE);
            }
        }
    }

    /**
     * Any thread. The session takes over the caller's hold on the board.
     *
     * @param precedesLoad whether the client asked before the load began, which then reads all that it must be shown
     */
    Session join(SessionPolicy policy, Socket socket, boolean precedesLoad) {
        BoardSession session =
                new BoardSession(id, policy, socket, broadcaster, presence, mailbox, metrics, this::sessionClosed);
        mailbox.execute(() -> {
            Attendance.Attendee attendee =
                    new Attendance.Attendee(policy.author().user(), policy.mayEdit(), scheduler.instant());
            sessions.put(session, attendee);
            fleet.attendance().add(id, attendee);
            switch (state) {
                case BoardState.Loading loading -> awaitingOpen.put(session, precedesLoad);
                case BoardState.Preparing preparing -> awaitingOpen.put(session, precedesLoad);
                case BoardState.Open(LoadedBoard board) -> {
                    storeWatch.noteJoiner();
                    admit(session, board, false);
                }
                case BoardState.Draining draining -> session.end(CloseCause.SHUTDOWN);
                case BoardState.Closed(CloseCause cause) -> session.end(cause);
            }
        });
        return session;
    }

    private void admit(BoardSession session, LoadedBoard board, boolean precedesLoad) {
        Runnable enter = () -> mailbox.executeInterleaved(() -> session.enter(board));
        if (precedesLoad && board.journal().needsNoCheckAfterLoad()) {
            enter.run();
        } else {
            board.journal().whenAtHead(enter);
        }
    }

    private void sessionClosed(BoardSession session) {
        fleet.attendance().remove(id, requireNonNull(sessions.remove(session)));
        awaitingOpen.remove(session);
        if (sessions.isEmpty() && state instanceof BoardState.Loaded loaded) {
            loaded.board().committer().afterLogged(loaded.board().journal()::hurrySave);
        }
        idleTimer.release();
    }

    /** Any thread. A board that is still loading may have read the store before the deletion, so it is asked afterwards. */
    void closeIfDeleted(String nextGeneration) {
        Consumer<LoadedBoard> check = board -> board.journal().closeIfDeleted(nextGeneration);
        mailbox.execute(() -> {
            if (state instanceof BoardState.Loading loading) {
                loading.calls().add(check);
            } else {
                ifLoaded(check);
            }
        });
    }

    /** Returns how many there were. */
    int closeSessions(CloseCause cause) {
        List<BoardSession> open = List.copyOf(sessions.keySet());
        open.forEach(session -> session.end(cause));
        return open.size();
    }

    /** Any thread. */
    void announce(String noticeType, byte[] data) {
        mailbox.executeAfterBatched(() -> channel.showNotice(noticeType, data));
    }

    @Override
    public void changed(Update delta) {
        ifLoaded(board -> board.committer().commit(Result.of(board.intake().broadcastOf(delta.bytes(), null))));
    }

    @Override
    public void commitRecovered(Change change) {
        ifLoaded(board ->
                board.committer().commit(board.intake().apply(change, Edit.Kind.RECOVERED, Author.SERVER, null)));
    }

    @Override
    public void commitOwn(Change change, Author author, Origins copied) {
        ifLoaded(board -> board.committer().commit(board.intake().applyOwn(change, author, copied)));
    }

    @Override
    public void loggedUnpublished(Edit edit) {
        channel.extension().loggedUnpublished(edit);
    }

    @Override
    public void reconciled() {
        ifLoaded(board -> board.syncReplies().forget());
        List.copyOf(sessions.keySet()).forEach(BoardSession::boardReconciled);
    }

    @Override
    public void wentWithoutRedis() {
        fleet.reportOutage();
    }

    @Override
    public void missingFromStore() {
        closeSessions(CloseCause.MISSING);
    }

    /** Work that is done once after all tasks of a turn, since doing it after each task would be wasteful. */
    private void afterTurn() {
        if (!(state instanceof BoardState.Loaded loaded)) {
            return;
        }
        LoadedBoard board = loaded.board();
        Journal journal = board.journal();
        board.committer().commitSaveState();
        board.committer().releaseAcknowledgements();
        presence.publish();
        broadcaster.flushIfDue();
        reportDegraded(
                journal.isDegraded()
                        ? new Attendance.Degraded(
                                journal.isSaved(), journal.saveState().savedAt())
                        : null);
        loader.memory().settle(board.view().replica().memoryBytes() + journal.unsavedEntriesHeapBytes());
        if (mustGiveWay && !board.holdsOnlyCopy()) {
            metrics.hits.count(Limit.NODE_MEMORY);
            LOG.atWarn()
                    .addKeyValue("boardId", id.name())
                    .log("The largest board was unloaded, since the node has reached MEMORY_BUDGET_BYTES");
            close(CloseCause.NO_MEMORY);
        } else if (state instanceof BoardState.Draining draining
                && draining.hasCheckedLog()
                && (journal.isDegraded() ? journal.isSaved() : !journal.hasBacklog())) {
            close(CloseCause.SHUTDOWN);
        }
    }

    /** The log cannot tell the console what a degraded board has yet to save, so the node does. */
    private void reportDegraded(Attendance.@Nullable Degraded degraded) {
        if (!Objects.equals(degraded, reportedAsDegraded)) {
            reportedAsDegraded = degraded;
            fleet.attendance().setDegraded(id, degraded);
        }
    }

    private void tick() {
        ifLoaded(board -> {
            mailbox.scheduleRoutine(Leases.RENEW_EVERY, this::tick);
            board.journal().renewLease();
            board.syncReplies().forgetIfUnused();
            presence.expire();
            storeWatch.readIfDue(board.journal());
            if (!board.capacity().isLogFull()) {
                sessions.keySet().forEach(BoardSession::logHasRoom);
            }
            limitWatch.check(board, !sessions.isEmpty());
            channel.extension().tick();
            idleTimer.check();
        });
    }

    @Override
    public boolean isIdle() {
        return !idleTimer.isHeld();
    }

    /** A board that is in use sends its clients away, and they reconnect, perhaps to another node. */
    @Override
    public void giveWay() {
        mailbox.execute(() -> unloadIfSafe(() -> mustGiveWay = true));
    }

    private void unloadIfSafe(Runnable then) {
        if (!(state instanceof BoardState.Loaded loaded)) {
            then.run();
            return;
        }
        LoadedBoard board = loaded.board();
        Runnable unload = () -> {
            if (!board.holdsOnlyCopy() && boards.removeIfIdle(this)) {
                long threshold = type.policy().compactAboveBytes();
                boolean isLarge = threshold > 0 && board.journal().document().sizeIfAtLeast(threshold, 0) > threshold;
                close(CloseCause.IDLE, isLarge ? Leases.Departure.IDLE_AND_LARGE : Leases.Departure.IDLE);
            }
            then.run();
        };
        if (board.journal().isSaved()) {
            unload.run();
        } else {
            // Redis may have lost the unsaved edits since the last check.
            board.journal().whenAtHead(unload);
        }
    }

    /** Any thread. The node is stopping. The board closes once its edits are in the log, or else in the store. */
    void drain() {
        mailbox.executeAfterBatched(() -> {
            switch (state) {
                case BoardState.Loading loading -> close(CloseCause.SHUTDOWN);
                case BoardState.Draining draining -> {}
                case BoardState.Loaded loaded -> drain(loaded.board());
                case BoardState.Closed already -> {}
            }
        });
    }

    private void drain(LoadedBoard board) {
        state = new BoardState.Draining(board, false);
        board.committer().afterLogged(() -> closeSessions(CloseCause.SHUTDOWN));
        board.journal().whenAtHead(() -> {
            state = new BoardState.Draining(board, true);
            if (board.journal().isDegraded()) {
                var unused = board.journal().saveDirectly();
            } else {
                board.committer().afterLogged(board.journal()::hurrySave);
            }
        });
    }

    /** Any thread. The time for draining is up. */
    void abandon() {
        mailbox.executeAfterBatched(() -> {
            ifLoaded(board -> board.journal()
                    .parkIfUnsaved("The node stopped while neither Redis nor the store took the board's edits"));
            close(CloseCause.SHUTDOWN);
        });
    }

    /** A task threw, so the document may be half changed. A new board is loaded, and given the edits that are not logged. */
    private void fail(RuntimeException failure) {
        if (state instanceof BoardState.Closed) {
            return;
        }
        try (Author.Scope scope = opener.inLogs()) {
            LOG.atError().addKeyValue("boardId", id.name()).setCause(failure).log("Board failed and was unloaded");
        }
        if (state instanceof BoardState.Loaded loaded) {
            Journal journal = loaded.board().journal();
            boards.handOver(
                    type,
                    id,
                    journal.document().generation(),
                    journal.unloggedEdits(),
                    () -> close(CloseCause.UNAVAILABLE));
        } else {
            close(CloseCause.UNAVAILABLE);
        }
    }

    @Override
    public void close(CloseCause cause) {
        close(cause, Leases.Departure.INTERRUPTED);
    }

    private void close(CloseCause cause, Leases.Departure departure) {
        BoardState before = state;
        if (before instanceof BoardState.Closed) {
            return;
        }
        state = new BoardState.Closed(cause);
        boards.remove(this);
        reportDegraded(null);
        limitWatch.close();
        closeSessions(cause);
        calls.failAll(cause);
        channel.close();
        presence.close();
        if (before instanceof BoardState.Loaded loaded) {
            if (cause == CloseCause.SHUTDOWN && loaded.board().journal().hasBacklog()) {
                fleet.reportOutage();
            }
            loaded.board().journal().close();
            loaded.board().committer().close();
        }
        mailbox.when(loader.release(departure), closed::complete, closed::completeExceptionally);
    }

    private void ifLoaded(Consumer<LoadedBoard> action) {
        if (state instanceof BoardState.Loaded loaded) {
            action.accept(loaded.board());
        }
    }
}
