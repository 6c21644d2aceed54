package io.elysion.realtime.command.journal;

import io.elysion.realtime.command.session.CloseCause;
import io.elysion.realtime.shared.log.BoardLog;
import io.elysion.realtime.shared.log.Head;
import io.elysion.realtime.shared.log.Position;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Renews a board's lease, acts on what the log's head says, and reads the entries that pub/sub did not bring. */
final class HeadCheck {
    private final WorkingCopy copy;
    private final BoardLoader loader;
    private final BoardLog log;
    private final LogLink link;
    private final LogFollower follower;
    private final LogAppender appender;
    private final DirectSaver saver;
    private final RebuildPause pause;
    private final JournalListener listener;
    private final Deque<Runnable> awaitingHead = new ArrayDeque<>(1);

    /** The head's {@code discard} when it was last read. It changes each time that the store refuses the board. */
    private @Nullable String lastRefusal;

    private boolean wasLoadedAtOrdinaryHead;

    HeadCheck(
            WorkingCopy copy,
            BoardLoader loader,
            BoardLog log,
            LogLink link,
            LogFollower follower,
            LogAppender appender,
            DirectSaver saver,
            RebuildPause pause,
            JournalListener listener) {
        this.copy = copy;
        this.loader = loader;
        this.log = log;
        this.link = link;
        this.follower = follower;
        this.appender = appender;
        this.saver = saver;
        this.pause = pause;
        this.listener = listener;
    }

    void whenAtHead(Runnable action) {
        if (link.isDegraded()) {
            action.run();
        } else {
            awaitingHead.add(action);
            link.requestCheck();
        }
    }

    void check(LogCursor cursor) {
        link.beginCheck();
        Position furthest = cursor.furthest();
        // Whoever asks after this moment needs a later head.
        int waiting = awaitingHead.size();
        link.request(loader.renewLease(), head -> {
            if (head.isPresent() && closesOn(head.get())) {
                return;
            }
            if (head.isPresent() && head.get().isOpenAfter(furthest)) {
                catchUp(cursor, head.get(), waiting);
            } else {
                link.requestReconcile();
            }
        });
    }

    private void catchUp(LogCursor cursor, Head head, int waiting) {
        if (!cursor.equals(link.cursor())) {
            return;
        }
        if (cursor.followed().number() < head.last().number()) {
            link.request(log.read(copy.board(), cursor.followed(), head), entries -> {
                entries.forEach(follower::arrived);
                catchUp(cursor, head, waiting);
            });
            return;
        }
        // The log was read to its end. An append that is still unconfirmed never arrived, so its edits go into a new
        // one.
        appender.forgetUnconfirmed();
        // A full Redis answers checks, so with something to write, only an append ends the outage.
        if (copy.backlog().isEmpty() && !appender.hasExclusiveEdits()) {
            link.endOutage();
        }
        copy.noteSaves(head, cursor.furthest(), link.isDegraded());
        if (!link.isDegraded()) {
            pause.follow(head);
        }
        admit(waiting);
    }

    /** Without the log there is no head to wait for. */
    void admitAll() {
        admit(awaitingHead.size());
    }

    /** Runs the oldest of the actions that were given to {@link #whenAtHead}. */
    private void admit(int count) {
        for (int i = 0; i < count && !awaitingHead.isEmpty() && !link.isClosed(); i++) {
            awaitingHead.remove().run();
        }
    }

    /** A refusal from before the board was loaded must not close it. */
    void loadedAt(Head head) {
        lastRefusal = head.discard();
        wasLoadedAtOrdinaryHead = !head.isPaused() && !head.isMissing();
    }

    /** False if the first check must hold back edits or close sessions. */
    boolean wasLoadedAtOrdinaryHead() {
        return wasLoadedAtOrdinaryHead;
    }

    /** Acts on what the head says of the store. Returns whether the board has closed. */
    boolean closesOn(Head head) {
        if (head.hasDeleted(copy.document().generation())) {
            saver.foundDeleted();
            return true;
        }
        boolean wasRefused = lastRefusal != null
                && !head.discard().isEmpty()
                && !head.discard().equals(lastRefusal);
        lastRefusal = head.discard();
        // The projector has parked what the log held, so only a backlog is still at risk.
        if (wasRefused && !copy.backlog().isEmpty()) {
            copy.parkIfUnsaved("The store refused the board");
        }
        if (wasRefused) {
            listener.close(CloseCause.GONE);
        } else if (head.isMissing() && head.failures() > 0 && head.unsavedEntries() > 0) {
            listener.missingFromStore();
        }
        return link.isClosed();
    }
}
