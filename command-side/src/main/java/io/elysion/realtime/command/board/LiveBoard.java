package io.elysion.realtime.command.board;

import static java.util.Objects.requireNonNull;

import io.elysion.realtime.command.door.BoardKind;
import io.elysion.realtime.command.door.BoardView;
import io.elysion.realtime.command.door.Ending;
import io.elysion.realtime.command.door.SaveState;
import io.elysion.realtime.command.door.Socket;
import io.elysion.realtime.command.door.Visit;
import io.elysion.realtime.command.door.Visitor;
import io.elysion.realtime.command.journal.Journal;
import io.elysion.realtime.command.journal.JournalListener;
import io.elysion.realtime.command.journal.LiveDocument;
import io.elysion.realtime.command.mailbox.Mailbox;
import io.elysion.realtime.command.presence.Presence;
import io.elysion.realtime.shared.board.Author;
import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.crdt.Change;
import io.elysion.realtime.shared.crdt.Replica;
import io.elysion.realtime.shared.crdt.Update;
import io.elysion.realtime.shared.fleet.Attendance;
import io.elysion.realtime.shared.limit.LimitHits;
import io.elysion.realtime.shared.log.Edit;
import io.elysion.realtime.shared.log.Leases;
import io.elysion.realtime.shared.wire.Frames;
import io.elysion.realtime.shared.wire.MalformedException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A board in this node's memory, from its load to its end. Everything here runs in its mailbox, unless it says so. */
final class LiveBoard implements BoardView, JournalListener {
    private static final Logger LOG = LoggerFactory.getLogger(LiveBoard.class);

    private static final Duration SUBSCRIPTION_POLL = Duration.ofMillis(250);

    private final BoardId id;
    private final BoardKind kind;
    private final Author opener;
    private final Node node;
    private final Boards boards;
    private final Mailbox mailbox;
    private final Journal journal;
    private final Presence presence;
    private final Audience audience;
    private final DocChannel channel;
    private final StoreWatch storeWatch;
    private final Residency residency;
    private final Calls calls;
    private final @Nullable NodeJsPeers nodeJsPeers;

    private final Set<Guest> guests = new HashSet<>();

    private final CompletableFuture<Boolean> closed = new CompletableFuture<>();

    private record Loaded(LiveDocument document, Intake intake, SyncReplies syncReplies) {}

    private @Nullable Loaded loaded;

    /** Guests who wait for the door to prepare the board, and for the subscription to its channel; then null. */
    private @Nullable List<Guest> awaitingPreparation = new ArrayList<>();

    private @Nullable SaveState saveState;
    private Attendance.@Nullable Degraded reportedDegraded;
    private @Nullable Ending ending;
    private boolean isSubscribed;
    private boolean isPrepared;
    private volatile boolean hasFailed;

    private LiveBoard(BoardId id, BoardKind kind, Author opener, Node node, Boards boards) {
        this.id = id;
        this.kind = kind;
        this.opener = opener;
        this.node = node;
        this.boards = boards;
        mailbox = new Mailbox(node.scheduler(), this::afterTurn, this::failed);
        journal = new Journal(id, opener, kind.policy().saveTiming(), node.facilities(), mailbox, this);
        storeWatch = new StoreWatch(node.fleet(), journal, mailbox);
        residency = new Residency(this, kind.policy(), boards, journal);
        calls = new Calls(this, mailbox);
        presence = new Presence(id, node.presence(), mailbox);
        audience = new Audience(presence, mailbox, node.metrics());
        nodeJsPeers = kind.policy().meetsNodeJsPeers() ? new NodeJsPeers(this, node.facilities()) : null;
        channel = new DocChannel(this, node, mailbox, nodeJsPeers);
    }

    /** Any thread. */
    static LiveBoard open(BoardId id, BoardKind kind, Author opener, Node node, Boards boards) {
        LiveBoard board = new LiveBoard(id, kind, opener, node, boards);
        board.execute(() -> {
            board.presence.open();
            board.channel.open();
            board.schedule(Leases.RENEW_EVERY, board::tick);
        });
        return board;
    }

    /** Any thread. The guest takes over the caller's hold on the board. */
    Visit join(Visitor visitor, Socket socket) {
        Guest guest = new Guest(this, visitor, socket);
        execute(() -> {
            guests.add(guest);
            node.fleet().attendance().add(id, guest.attendee());
            if (ending != null || residency.isStopping()) {
                guest.end(ending != null ? ending : Ending.SHUTDOWN);
            } else if (awaitingPreparation != null) {
                awaitingPreparation.add(guest);
            } else {
                storeWatch.noteJoiner();
                journal.whenAtHead(guest::enter);
            }
        });
        return guest;
    }

    void departed(Guest guest) {
        guests.remove(guest);
        node.fleet().attendance().remove(id, guest.attendee());
        audience.remove(guest);
        presence.leave(guest.seat());
        if (guests.isEmpty() && ending == null) {
            journal.whenLogged(journal::hurry);
        }
        residency.release();
    }

    void endVisits(Ending why) {
        List.copyOf(guests).forEach(guest -> guest.end(why));
    }

    /** Any thread. */
    void whileOpen(Runnable task) {
        mailbox.executeAfterAll(() -> {
            if (ending == null) {
                task.run();
            }
        });
    }

    /** Any thread. For what clients do, in order. */
    void receive(Runnable task) {
        mailbox.executeOnBeat(task);
    }

    /** Any thread. */
    void announce(String type, byte[] data) {
        whileOpen(() -> showAnnouncement(type, data));
    }

    /** Returns how many there were. */
    int disconnectGuests() {
        int count = guests.size();
        endVisits(Ending.DISCONNECTED);
        return count;
    }

    void showAnnouncement(String type, byte[] data) {
        byte[] frame = kind.announcementFrame(type, data);
        if (frame == null) {
            throw new MalformedException("Unknown type of envelope");
        }
        journal.whenLogged(() -> audience.broadcast(frame, null));
    }

    @Override
    public void loaded(LiveDocument document) {
        loaded = new Loaded(document, new Intake(this, kind.policy(), document, journal), new SyncReplies(document));
        sayHello();
        mailbox.offload(
                () -> {
                    kind.prepare(boards.handle(kind, id.name()));
                    return true;
                },
                prepared -> {
                    isPrepared = true;
                    admitWaiting();
                },
                journal::loadFailed);
    }

    /** A client fetches the voting once it is synced, and would miss a notice that came before the subscription. */
    private void admitWaiting() {
        List<Guest> waiting = awaitingPreparation;
        if (waiting == null || !isPrepared) {
            return;
        }
        if (!isSubscribed && node.subscriptions().isConnected() && !journal.isDegraded() && ending == null) {
            schedule(SUBSCRIPTION_POLL, this::admitWaiting);
            return;
        }
        awaitingPreparation = null;
        if (ending == null) {
            waiting.forEach(guest -> journal.whenAtHead(guest::enter));
        }
    }

    void subscribed() {
        isSubscribed = true;
        admitWaiting();
        journal.requestCheck();
        sayHello();
    }

    /** Node.js peers answer with what this node lacks, and our own nodes with whose their cursors are. */
    void sayHello() {
        if (isSubscribed && isLoaded()) {
            publish(NodeJsPeers.HELLO, replica().stateVector().bytes());
        }
    }

    /** A message that is lost here is made up for by the hello that follows the next subscription. */
    @SuppressWarnings("FutureReturnValueIgnored")
    void publish(String type, byte[] data) {
        journal.whenLogged(() -> {
            if (ending == null) {
                node.facilities().log().publish(id, type, data);
            }
        });
    }

    @Override
    public void changed(Update delta) {
        fanOut(delta, null);
    }

    void fanOut(Update delta, @Nullable Guest except) {
        byte[] frame = Frames.update(delta.bytes());
        syncReplies().changed(frame);
        journal.whenLogged(() -> audience.broadcast(frame, except));
    }

    @Override
    public void loggedUnpublished(Edit edit) {
        if (nodeJsPeers != null) {
            nodeJsPeers.pass(edit);
        }
    }

    @Override
    public void missingFromStore() {
        endVisits(Ending.MISSING);
    }

    @Override
    public void reconciled() {
        syncReplies().forget();
        audience.guests().forEach(Guest::resync);
    }

    /** What a client's update lacks may be in the log already. */
    void gapFound() {
        node.metrics().gaps.increment();
        journal.requestCheck();
    }

    /** Queues the save state behind the updates that it speaks of. */
    void showSaveState() {
        SaveState state = journal.saveState();
        if (!state.equals(saveState)) {
            saveState = state;
            journal.whenLogged(() -> audience.show(state));
        }
    }

    /** The log does not tell what a degraded board has yet to save, so the node does. */
    private void reportDegraded() {
        Attendance.Degraded state = ending == null && saveState != null && journal.isDegraded()
                ? new Attendance.Degraded(saveState.status() == SaveState.Status.SAVED, saveState.savedAt())
                : null;
        if (!Objects.equals(state, reportedDegraded)) {
            reportedDegraded = state;
            node.fleet().attendance().setDegraded(id, state);
        }
    }

    private void afterTurn() {
        if (ending != null) {
            return;
        }
        journal.advance();
        if (isLoaded()) {
            showSaveState();
            reportDegraded();
        }
        audience.flushIfDue();
        residency.afterTurn();
    }

    private void tick() {
        if (ending != null) {
            return;
        }
        journal.requestCheck();
        presence.expire();
        if (loaded != null) {
            loaded.syncReplies().forget();
            storeWatch.lookIfDue();
            if (!loaded.intake().isLogFull()) {
                audience.guests().forEach(Guest::retryIfLogWasFull);
            }
        }
        if (nodeJsPeers != null) {
            nodeJsPeers.tick();
        }
        residency.unloadIfIdle();
        schedule(Leases.RENEW_EVERY, this::tick);
    }

    /** Any thread. */
    CompletableFuture<Boolean> closed() {
        return closed;
    }

    /** The replica may be half changed, so a new one is loaded, and is given the edits that are not logged yet. */
    @Override
    public void failed(Throwable failure) {
        if (ending != null) {
            return;
        }
        try (Author.Scope scope = opener.inLogs()) {
            LOG.atError().addKeyValue("boardId", id.name()).setCause(failure).log("Board failed and was unloaded");
        }
        List<Edit> unlogged = journal.backlog();
        hasFailed = !unlogged.isEmpty();
        CompletableFuture<Void> handedOver = boards.beginHandover(id);
        ended(Ending.UNAVAILABLE);
        List<CompletableFuture<?>> results = new ArrayList<>();
        unlogged.forEach(edit -> results.add(Handover.pass(
                edit,
                generation(),
                boards.acquire(kind, id, edit.author()),
                node.facilities().documents())));
        mailbox.when(
                CompletableFuture.allOf(results.toArray(CompletableFuture<?>[]::new)),
                handedOver::complete,
                handedOver::completeExceptionally);
    }

    @Override
    public void ended(Ending why) {
        end(why, Leases.Departure.INTERRUPTED);
    }

    void end(Ending why, Leases.Departure departure) {
        if (ending != null) {
            return;
        }
        ending = why;
        reportDegraded();
        boards.remove(this);
        endVisits(why);
        calls.end(why);
        channel.close();
        presence.close();
        if (why == Ending.SHUTDOWN && journal.hasBacklog()) {
            node.fleet().raiseDoubt();
        }
        mailbox.when(journal.close(departure), closed::complete, closed::completeExceptionally);
    }

    @Override
    public Replica replica() {
        return document().replica();
    }

    @Override
    public String generation() {
        return document().generation();
    }

    @Override
    public boolean isRetired(long client) {
        return document().isRetired(client);
    }

    @Override
    public boolean predatesRebuild(Change change) {
        return document().predatesRebuild(change);
    }

    @Override
    public @Nullable String ownerOf(long client) {
        String author = authorOf(client);
        return author != null ? author : presence.userOf(client);
    }

    @Nullable
    String authorOf(long client) {
        return document().authorOf(client);
    }

    @Override
    public boolean mayLackEdits() {
        return journal.mayLackEdits();
    }

    LimitHits hits() {
        return node.facilities().memory().hits();
    }

    long nanos() {
        return mailbox.nanos();
    }

    BoardId id() {
        return id;
    }

    boolean isLoaded() {
        return loaded != null && ending == null;
    }

    /** Any thread. Whether it ended with edits that the log lacked. */
    boolean hasFailed() {
        return hasFailed;
    }

    boolean isEnded() {
        return ending != null;
    }

    Journal journal() {
        return journal;
    }

    Presence presence() {
        return presence;
    }

    Audience audience() {
        return audience;
    }

    Intake intake() {
        return requireNonNull(loaded).intake();
    }

    SyncReplies syncReplies() {
        return requireNonNull(loaded).syncReplies();
    }

    Residency residency() {
        return residency;
    }

    Calls calls() {
        return calls;
    }

    LiveDocument document() {
        return requireNonNull(loaded).document();
    }

    /** Any thread. */
    void execute(Runnable task) {
        mailbox.execute(task);
    }

    void schedule(Duration delay, Runnable task) {
        mailbox.schedule(delay, task);
    }
}
