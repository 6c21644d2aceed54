package io.elysion.realtime.command.journal;

import io.elysion.realtime.command.door.SaveState;
import io.elysion.realtime.command.mailbox.Mailbox;
import io.elysion.realtime.shared.board.Author;
import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.board.SaveTiming;
import io.elysion.realtime.shared.crdt.Change;
import io.elysion.realtime.shared.crdt.Update;
import io.elysion.realtime.shared.limit.MemoryAccount;
import io.elysion.realtime.shared.log.DamagedEntryException;
import io.elysion.realtime.shared.log.Edit;
import io.elysion.realtime.shared.log.Entry;
import io.elysion.realtime.shared.log.Head;
import io.elysion.realtime.shared.log.Leases;
import io.elysion.realtime.shared.log.LostPositionException;
import io.elysion.realtime.shared.log.Position;
import io.elysion.realtime.shared.port.BoardDeletedException;
import io.elysion.realtime.shared.port.StoreUnavailableException;
import io.elysion.realtime.shared.redis.RedisUnavailableException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * One live board's side of its log. Only the board's thread calls it, and it has one request under way at a time:
 *
 * <ul>
 *   <li><b>reconcile</b> ({@link Loader}), when the replica's place in the log is unknown: at load, and whenever the log
 *       has lost it;
 *   <li><b>check</b>: renew the lease, read the head, and read the entries that pub/sub did not bring;
 *   <li><b>append</b> whatever was applied since the last append ({@link Appender}), or else one of the {@link
 *       ExclusiveEdits}.
 * </ul>
 *
 * When requests keep failing the board is <i>degraded</i>: nothing waits for the log any more, saves go straight to the
 * store, and the requests go on being tried until the backlog is logged.
 */
public final class Journal {
    private final Context context;
    private final Requests requests;
    private final Outage outage;
    private final MemoryAccount memory;
    private final WorkingCopy copy;
    private final Follower follower;
    private final Appender appender;
    private final ExclusiveEdits exclusiveEdits;
    private final Loader loader;
    private final Deque<Runnable> awaitingHead = new ArrayDeque<>(1);

    /** Checks and appends take turns, so that neither starves the other. */
    private boolean appendsNext;

    public Journal(
            BoardId board,
            Author opener,
            SaveTiming timing,
            Facilities facilities,
            Mailbox mailbox,
            JournalListener listener) {
        requests = new Requests(mailbox, this::failed);
        outage = new Outage(board, facilities, mailbox);
        context = new Context(
                board,
                timing,
                facilities,
                mailbox,
                listener,
                requests,
                outage,
                UUID.randomUUID().toString());
        memory = facilities.memory().openAccount();
        copy = new WorkingCopy(context);
        follower = new Follower(context, this::applyEntry);
        appender = new Appender(context, copy, follower);
        exclusiveEdits = new ExclusiveEdits(context, copy, follower);
        loader = new Loader(context, opener, memory, copy, follower, appender);
    }

    /** Applies a change and queues it for the log. Returns what it did, which only {@link #whenLogged} may reveal. */
    public Update record(Change change, Edit.Kind kind, Author author) {
        return copy.record(change, kind, author);
    }

    public void recordExclusively(ExclusiveEdit edit) {
        exclusiveEdits.add(edit);
    }

    /** Runs the action, in order with all others, once everything that the replica now holds is in the log. */
    public void whenLogged(Runnable action) {
        if (outage.isDegraded() || requests.isClosed()) {
            action.run();
        } else {
            copy.backlog().hold(action);
        }
    }

    /** Runs the action once the replica holds every entry that the log has now, or the board is degraded. */
    public void whenAtHead(Runnable action) {
        if (outage.isDegraded() && copy.isLoaded()) {
            action.run();
        } else {
            awaitingHead.add(action);
            follower.requestCheck();
        }
    }

    /** An entry that another writer published. */
    public void published(Entry entry) {
        follower.arrived(entry);
    }

    public void requestCheck() {
        follower.requestCheck();
    }

    /** There is a sign that the store has changed behind the log's back. */
    public void requestReconcile() {
        follower.losePlace();
    }

    /** Takes in what the store holds beyond the log, without holding anything up. Tells whether it could be read. */
    public void absorbStore(Consumer<Boolean> then) {
        copy.directStore()
                .refresh(copy.document(), Author.SERVER, () -> then.accept(true), failure -> then.accept(false));
    }

    /** Has what is unsaved saved at once, unless saves are failing. */
    public void hurry() {
        if (outage.isDegraded()) {
            copy.directStore().hurry();
        } else if (copy.mayBeUnsaved()) {
            var hurried = context.facilities().schedule().hurry(context.board(), false);
            context.mailbox()
                    .when(hurried, head -> {}, failure -> copy.directStore().hurry());
        }
    }

    /** For a degraded board: completes once the store holds the document as it is now. */
    public CompletableFuture<Boolean> saveDirectly() {
        return copy.directStore().saveNow();
    }

    public SaveState saveState() {
        return copy.saveState();
    }

    public long unsavedBytes() {
        return outage.isDegraded() ? 0 : copy.unsavedBytes();
    }

    public MemoryAccount memory() {
        return memory;
    }

    public boolean isDegraded() {
        return outage.isDegraded();
    }

    public boolean hasBacklog() {
        return !copy.backlog().isEmpty();
    }

    public List<Edit> backlog() {
        return copy.unloggedEdits();
    }

    public boolean mayLackEdits() {
        return follower.trail() == null || outage.isRecent();
    }

    /** Keeps the document for an operator, unless the store is known to hold it. */
    public void parkIfUnsaved(String reason) {
        copy.parkIfUnsaved(reason);
    }

    /** Ends a board that nobody has entered yet. */
    public void loadFailed(Throwable failure) {
        loader.failed(failure);
    }

    /** Frees the replica and gives up the lease. */
    public CompletableFuture<Boolean> close(Leases.Departure departure) {
        requests.close();
        outage.end();
        copy.close();
        memory.close();
        return context.facilities()
                .leases()
                .release(context.board(), context.leaseHolder(), departure)
                .exceptionally(failure -> false);
    }

    /** Starts the next request, if there is one to make. Edits made while it is under way form the next batch. */
    public void advance() {
        DirectStore directStore = copy.directStore();
        if (copy.isLoaded() && !requests.isClosed() && (outage.isDegraded() || directStore.isAwaited())) {
            directStore.saveIfDue(copy.document());
        }
        while (requests.mayStart()) {
            Trail trail = follower.trail();
            if (outage.isDegraded() && !exclusiveEdits.isEmpty()) {
                exclusiveEdits.makeNextWithoutLog();
            } else if (trail == null) {
                loader.reconcile();
            } else if (follower.wantsCheck() && !(appendsNext && hasBacklog())) {
                appendsNext = true;
                check(trail);
            } else if (hasBacklog()) {
                appendsNext = false;
                appender.appendBatch(trail);
            } else if (!exclusiveEdits.isEmpty()) {
                exclusiveEdits.appendNext(trail);
            } else {
                return;
            }
        }
    }

    private void check(Trail checked) {
        follower.checkBegins();
        Position furthest = checked.furthest();
        int waiting = awaitingHead.size();
        requests.await(context.renewLease(), found -> {
            Head head = found.orElse(null);
            if (head != null && copy.endsOn(head)) {
                return;
            }
            if (head != null && head.isOpenAfter(furthest)) {
                catchUp(checked, head, waiting);
            } else {
                follower.losePlace();
            }
        });
    }

    private void catchUp(Trail checked, Head head, int waiting) {
        if (!checked.equals(follower.trail())) {
            return;
        }
        if (checked.followed().number() < head.last().number()) {
            requests.await(
                    context.facilities().log().read(context.board(), checked.followed(), head.last()), entries -> {
                        entries.forEach(follower::arrived);
                        catchUp(checked, head, waiting);
                    });
            return;
        }
        appender.giveUpUnconfirmed();
        // A full Redis answers checks, so with something to write, only an append ends the outage.
        if (!hasBacklog() && exclusiveEdits.isEmpty()) {
            outage.end();
        }
        copy.noteSaves(head, checked.furthest());
        admit(waiting);
    }

    private void admit(int count) {
        for (int i = 0; i < count && !awaitingHead.isEmpty() && !requests.isClosed(); i++) {
            awaitingHead.remove().run();
        }
    }

    private void applyEntry(Entry entry) {
        appender.confirmBy(entry);
        copy.applyLogged(entry.edit());
    }

    private void failed(Throwable failure) {
        if (failure instanceof LostPositionException || failure instanceof DamagedEntryException) {
            follower.losePlace();
        } else if (failure instanceof BoardDeletedException) {
            copy.foundDeleted();
        } else if (!copy.isLoaded() && !(failure instanceof RedisUnavailableException)) {
            loader.failed(failure);
        } else if (failure instanceof RedisUnavailableException || failure instanceof StoreUnavailableException) {
            retryAfter(outage.failed(failure));
        } else {
            // Only an outage may show edits that are not logged.
            context.listener().failed(failure);
        }
    }

    private void retryAfter(Duration delay) {
        follower.requestCheck();
        appendsNext = false;
        if (outage.isDegraded() && !copy.isLoaded()) {
            loader.loadWithoutLog(() -> admit(awaitingHead.size()));
            return;
        }
        requests.pause(delay);
        if (outage.isDegraded()) {
            Backlog backlog = copy.backlog();
            backlog.releaseAll();
            admit(awaitingHead.size());
            if (!requests.isClosed() && !outage.mayKeep(backlog.heapBytes())) {
                // The replica has their content, and the reconcile finds it. Only their authors' names are lost.
                backlog.forget();
                appender.giveUpUnconfirmed();
                follower.losePlace();
            }
        }
    }
}
