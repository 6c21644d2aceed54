package io.elysion.realtime.command.journal;

import static java.util.Objects.requireNonNull;

import io.elysion.realtime.command.door.Ending;
import io.elysion.realtime.command.door.SaveState;
import io.elysion.realtime.shared.board.Author;
import io.elysion.realtime.shared.crdt.Change;
import io.elysion.realtime.shared.crdt.EngineException;
import io.elysion.realtime.shared.crdt.Inspection;
import io.elysion.realtime.shared.crdt.Replica;
import io.elysion.realtime.shared.crdt.Unchanged;
import io.elysion.realtime.shared.crdt.Update;
import io.elysion.realtime.shared.log.Append;
import io.elysion.realtime.shared.log.Edit;
import io.elysion.realtime.shared.log.Head;
import io.elysion.realtime.shared.log.LostPositionException;
import io.elysion.realtime.shared.log.Position;
import io.elysion.realtime.shared.port.Documents;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What this node holds of a board: the document, the edits that the log lacks, and how much of it all is saved. */
final class WorkingCopy implements DirectStore.Host {
    private final Context context;
    private final Backlog backlog = new Backlog();
    private final Map<Long, String> unloggedAuthors = new HashMap<>(0);
    private final SaveProgress progress = new SaveProgress();
    private final DirectStore directStore;

    private @Nullable LiveDocument document;
    private @Nullable String discard;
    private long unsavedLogBytes;

    WorkingCopy(Context context) {
        this.context = context;
        this.directStore = new DirectStore(
                context.board(), context.timing(), context.facilities(), context.mailbox(), progress, this);
    }

    boolean isLoaded() {
        return document != null;
    }

    LiveDocument document() {
        return requireNonNull(document, "The board is not loaded");
    }

    void startWith(Replica replica, String generation) {
        document = new LiveDocument(replica, generation);
    }

    /** For a board that was read from the store alone. */
    void startWith(Documents.Stored stored) {
        startWith(stored.replica(), stored.generation());
        progress.sawVersion(stored.version(), stored.savedAt(), false);
        progress.stored(document().changes());
    }

    Backlog backlog() {
        return backlog;
    }

    DirectStore directStore() {
        return directStore;
    }

    /** The client ids whose first users the log has not heard of. */
    Map<Long, String> unloggedAuthors() {
        return unloggedAuthors;
    }

    Update record(Change change, Edit.Kind kind, Author author) {
        Update delta = document().apply(change, kind.writerOf(author), unloggedAuthors);
        backlog.add(new Edit(kind, author, delta.bytes()));
        directStore.causedBy(author);
        return delta;
    }

    /** @throws LostPositionException if the logged edit does not fit the replica */
    void applyLogged(Edit edit) {
        Inspection inspection = document().replica().inspect(Update.scan(edit.update()));
        if (inspection instanceof Change change) {
            context.listener().changed(document().apply(change, edit.kind().writerOf(edit.author()), new HashMap<>(0)));
        } else if (!(inspection instanceof Unchanged)) {
            throw new LostPositionException();
        }
    }

    void noteSaves(Head head, Position furthest) {
        unsavedLogBytes = head.unsavedBytes();
        if (!context.outage().isDegraded()) {
            progress.sawVersion(head.version(), head.savedAt(), head.failures() > 0);
        }
        if (backlog.isEmpty() && head.saved().number() >= furthest.number()) {
            progress.stored(document().changes());
        }
    }

    void noteAppend(Append.Appended appended) {
        unsavedLogBytes = appended.unsavedBytes();
    }

    long unsavedBytes() {
        return unsavedLogBytes + backlog.bytes();
    }

    boolean mayBeUnsaved() {
        return document != null && !progress.isSaved(document);
    }

    SaveState saveState() {
        return progress.stateOf(document());
    }

    void parkIfUnsaved(String reason) {
        if (mayBeUnsaved()) {
            context.facilities()
                    .documents()
                    .park(
                            context.board(),
                            document().generation(),
                            document().replica().state(),
                            reason);
        }
    }

    /** Ends the board if it was deleted, or if the store has refused its state since it was loaded. */
    boolean endsOn(Head head) {
        boolean wasRefused =
                discard != null && !head.discard().isEmpty() && !head.discard().equals(discard);
        discard = head.discard();
        if (wasRefused && !backlog.isEmpty()) {
            parkIfUnsaved("The store refused the board");
        }
        if (wasRefused || head.deleted()) {
            context.listener().ended(Ending.GONE);
        }
        if (head.isMissing() && head.failures() > 0 && head.unsavedEntries() > 0) {
            foundMissing();
        }
        return context.isClosed();
    }

    @Override
    public void absorb(Update stored) {
        if (document().replica().inspect(stored) instanceof Change change) {
            context.listener().changed(record(change, Edit.Kind.RECOVERED, Author.SERVER));
        }
    }

    @Override
    public void foundOtherGeneration() {
        if (!context.isClosed()) {
            parkIfUnsaved("The board was rebuilt while a node held unsaved edits");
            context.listener().ended(Ending.STALE);
        }
    }

    @Override
    public void foundDeleted() {
        context.listener().ended(Ending.GONE);
    }

    @Override
    public void foundMissing() {
        context.listener().missingFromStore();
    }

    /** What a board that is loaded in this one's place must be given. */
    List<Edit> unloggedEdits() {
        if (backlog.hasForgotten()) {
            try {
                return List.of(Edit.recovered(document().replica().state()));
            } catch (EngineException e) {
                // The forgotten edits are then only in their clients, who bring them when they reconnect.
                return backlog.edits();
            }
        }
        return backlog.edits();
    }

    void close() {
        directStore.close();
        // The guests are gone, so this reveals nothing. It gives back the memory that their messages were charged.
        backlog.releaseAll();
        if (document != null) {
            document.close();
        }
    }
}
