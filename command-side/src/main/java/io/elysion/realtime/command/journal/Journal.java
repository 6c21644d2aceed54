package io.elysion.realtime.command.journal;

import io.elysion.realtime.command.mailbox.Mailbox;
import io.elysion.realtime.command.session.SaveState;
import io.elysion.realtime.shared.board.Author;
import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.board.Generations;
import io.elysion.realtime.shared.board.SaveTiming;
import io.elysion.realtime.shared.log.BoardLog;
import io.elysion.realtime.shared.log.DamagedEntryException;
import io.elysion.realtime.shared.log.Edit;
import io.elysion.realtime.shared.log.Entry;
import io.elysion.realtime.shared.log.LostPositionException;
import io.elysion.realtime.shared.log.RedisUnavailableException;
import io.elysion.realtime.shared.log.SaveQueue;
import io.elysion.realtime.shared.log.TimedEdit;
import io.elysion.realtime.shared.port.BoardDeletedException;
import io.elysion.realtime.shared.port.Documents;
import io.elysion.realtime.shared.port.StoreException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Keeps one loaded board and its log in step. Only the board's thread calls it. {@link LogState} lists its states, and
 * {@link #advance} chooses its next request, of which one is under way at a time:
 *
 * <ul>
 *   <li><b>reconcile</b> ({@link Reconciliation}), when the document's position in the log is unknown;
 *   <li><b>check</b> ({@link HeadCheck}): renew the lease, read the head, and read the entries that pub/sub did not bring;
 *   <li><b>append</b> ({@link LogAppender}) the edits since the last append, or else one {@link ExclusiveEdit};
 *   <li><b>agree</b> to a {@link RebuildPause}, once nothing is left to append.
 * </ul>
 *
 * <p>If Redis or the store fails a request, {@link OutageRetries} says when the next is made.
 */
public final class Journal {
    private final BoardId board;
    private final WorkingCopy copy;
    private final LiveDocument document;
    private final Backlog backlog;
    private final BoardLoader loader;
    private final SaveQueue saveQueue;
    private final Mailbox mailbox;
    private final LogLink link;
    private final DirectSaver saver;
    private final RebuildPause pause;
    private final LogFollower follower;
    private final LogAppender appender;
    private final HeadCheck headCheck;
    private final Reconciliation reconciliation;
    private final OutageRetries retries;

    private Runnable onLogged = () -> {};

    Journal(
            WorkingCopy copy,
            SaveTiming timing,
            BoardLoader loader,
            BoardLog log,
            SaveQueue saveQueue,
            Documents documents,
            Outages outages,
            JournalMetrics metrics,
            Mailbox mailbox,
            JournalListener listener) {
        this.board = copy.board();
        this.copy = copy;
        this.document = copy.document();
        this.backlog = copy.backlog();
        this.loader = loader;
        this.saveQueue = saveQueue;
        this.mailbox = mailbox;
        this.link = new LogLink(backlog, outages, mailbox, this::advance, this::failed);
        this.saver = new DirectSaver(copy, timing, documents, outages, mailbox, listener, link::isDegraded);
        this.pause = new RebuildPause(copy, saver, mailbox, link::requestCheck);
        this.follower = new LogFollower(link, saver, mailbox);
        this.appender = new LogAppender(
                copy, timing, log, link, follower, saver, pause, metrics, mailbox, listener, this::reportLogged);
        this.headCheck = new HeadCheck(copy, loader, log, link, follower, appender, saver, pause, listener);
        this.reconciliation = new Reconciliation(
                copy, loader, link, appender, headCheck, saver, metrics, mailbox, listener, this::reportLogged);
        this.retries = new OutageRetries(
                copy, log, link, appender, headCheck, pause, outages, mailbox, listener, this::reportLogged);
    }

    void start(BoardLoader.Loaded loaded) {
        switch (loaded) {
            case BoardLoader.WithLog fresh -> {
                headCheck.loadedAt(fresh.head());
                reconciliation.follow(fresh);
            }
            case BoardLoader.WithoutLog alone -> {
                document.learn(alone.clientIds());
                copy.stored(
                        document.changes(),
                        alone.stored().version(),
                        alone.stored().savedAt());
                retries.startWithoutLog(alone.outage());
            }
        }
        link.advanceSoon();
    }

    public LiveDocument document() {
        return document;
    }

    /** Queues an edit that the document has taken. The edits of one turn share an append. */
    public void append(Edit edit) {
        backlog.add(new TimedEdit(mailbox.now(), edit));
        saver.causedBy(edit.author());
        link.advanceSoon();
    }

    public void appendExclusively(ExclusiveEdit edit) {
        appender.appendExclusively(edit);
    }

    /** The number of edits appended so far, for {@link #mayReveal}. */
    public long mark() {
        return backlog.mark();
    }

    /** Whether clients may see what the document held at that mark: it is in the log, or the log is out of reach. */
    public boolean mayReveal(long mark) {
        return backlog.isLogged(mark) || isDegraded();
    }

    /** Tells, whenever it is asked, whether all that the document holds now has reached the log, or without Redis the store. */
    public BooleanSupplier durability() {
        long mark = backlog.mark();
        long changes = document.changes();
        return () -> backlog.isLogged(mark) || (isDegraded() && copy.hasStored(changes));
    }

    /** Sets what runs whenever {@link #mayReveal} may have become true for further marks: {@code Committer.release}. */
    public void onLogged(Runnable action) {
        onLogged = action;
    }

    /** Runs the action once the document holds every entry that the log has now, or the board is degraded. */
    public void whenAtHead(Runnable action) {
        headCheck.whenAtHead(action);
    }

    /** Whether a client that asked before the load may be served from it, without waiting for {@link #whenAtHead}. */
    public boolean needsNoCheckAfterLoad() {
        return link.isFollowing() && headCheck.wasLoadedAtOrdinaryHead();
    }

    /** Whether the board is being rebuilt, so that the document must take no edit. */
    public boolean isPaused() {
        return pause.isOn();
    }

    /** Runs the action once edits may go on. It never runs if the board is rebuilt. The board may be paused again by then. */
    public void afterPause(Runnable action) {
        pause.whenOver(action);
    }

    /** An entry that another writer published. */
    public void published(Entry entry) {
        follower.arrived(entry);
    }

    /**
     * A check renews the lease, but none is made while a reconcile waits for memory. The lease is then renewed directly,
     * since without it the board could be rebuilt while this node still takes edits.
     */
    public void renewLease() {
        if (link.isRequestUnderWay() && link.cursor() == null) {
            var unused = loader.renewLease();
        }
        requestCheck();
    }

    public void requestCheck() {
        link.requestCheck();
    }

    /** The position in the log is lost, or there is a sign that the store has changed without the log knowing. */
    public void requestReconcile() {
        link.requestReconcile();
    }

    /** Commits what the store holds beyond the log, without holding anything up. Tells whether it could be read. */
    public void readStore(Consumer<Boolean> then) {
        saver.readStore(Author.SERVER, () -> then.accept(true), failure -> then.accept(false));
    }

    /** Has what is unsaved saved at once, unless saves are failing. */
    public void hurrySave() {
        if (isDegraded()) {
            saver.hurry();
        } else if (!copy.isSaved()) {
            mailbox.when(saveQueue.hurry(board, false), head -> {}, failure -> saver.hurry());
        }
    }

    /** Completes once the store holds the document as it is now, without the log's help. */
    public CompletableFuture<Boolean> saveDirectly() {
        return saver.saveNow();
    }

    public SaveState saveState() {
        return copy.saveState();
    }

    /** What the log holds and the store does not. It counts as nothing while saves bypass the log. */
    public long unsavedBytes() {
        return isDegraded() ? 0 : copy.unsavedBytes();
    }

    /** The heap that the board holds beside its replica, for entries that are logged and not yet saved. */
    public long unsavedEntriesHeapBytes() {
        return copy.unsavedEntriesHeapBytes();
    }

    public boolean isDegraded() {
        return link.isDegraded();
    }

    public boolean isSaved() {
        return copy.isSaved();
    }

    public boolean hasBacklog() {
        return !backlog.isEmpty();
    }

    public List<Edit> unloggedEdits() {
        return copy.unloggedEdits();
    }

    /** True during an outage and shortly after, when a client may hold edits that the board has lost. */
    public boolean mayLackEdits() {
        return link.cursor() == null || isDegraded() || link.isRecovering();
    }

    public void closeIfDeleted(String nextGeneration) {
        if (Generations.wasDeletedBetween(document.generation(), nextGeneration)) {
            saver.foundDeleted();
        }
    }

    public void parkIfUnsaved(String reason) {
        copy.parkIfUnsaved(reason);
    }

    /** Frees the document. An answer that is still to come is ignored. */
    public void close() {
        link.close();
        pause.close();
        saver.close();
        copy.close();
    }

    /** Starts the next request, if there is one to make. Edits made while it is under way form the next batch. */
    private void advance() {
        saver.saveIfDue();
        while (!link.isRequestUnderWay() && !link.isClosed()) {
            LogCursor cursor = link.cursor();
            boolean mayEditExclusively = appender.mayEditExclusively();
            if (isDegraded() && mayEditExclusively) {
                appender.makeExclusiveEditWithoutLog();
            } else if (cursor == null) {
                reconciliation.reconcile();
            } else if (link.isCheckNext()) {
                headCheck.check(cursor);
            } else if (hasBacklog()) {
                appender.appendBatch(cursor);
            } else if (mayEditExclusively) {
                appender.appendExclusiveEdit(cursor);
            } else if (pause.isAgreementDue() && !isDegraded()) {
                agreeToRebuild(cursor);
            } else {
                return;
            }
        }
    }

    private void agreeToRebuild(LogCursor known) {
        String generation = pause.beginAgreement();
        link.request(loader.agreeToRebuild(generation, known.furthest()), isRecorded -> {
            if (isRecorded) {
                pause.agreed(generation);
            }
        });
    }

    private void reportLogged() {
        onLogged.run();
    }

    private void failed(Throwable failure) {
        switch (failure) {
            case LostPositionException lost -> requestReconcile();
            case DamagedEntryException damaged -> requestReconcile();
            case BoardDeletedException deleted -> saver.foundDeleted();
            case RedisUnavailableException outage -> retries.retryAfter(outage);
            case StoreException outage -> retries.retryAfter(outage);
            // Only an outage may show edits that are not logged, so anything else fails the board.
            default -> throw new IllegalStateException("A request to the board's log failed", failure);
        }
    }
}
