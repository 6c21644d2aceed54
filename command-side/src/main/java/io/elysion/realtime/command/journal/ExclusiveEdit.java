package io.elysion.realtime.command.journal;

import io.elysion.realtime.shared.board.Author;
import io.elysion.realtime.shared.crdt.Change;
import io.elysion.realtime.shared.crdt.Update;
import io.elysion.realtime.shared.log.Edit;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An edit of the server's own that may be logged only directly after the entries that its editor saw.
 *
 * @param editor runs again whenever another entry comes in between; null for no edit
 * @param made tells whether there was an edit
 */
public record ExclusiveEdit(Author author, Supplier<@Nullable Update> editor, CompletableFuture<Boolean> made) {

    /** Leaves the document as it is. */
    @Nullable
    Edit editOf(LiveDocument document) {
        Change change = changeOf(document);
        return change == null
                ? null
                : new Edit(Edit.Kind.SERVER, author, change.update().bytes());
    }

    /** Without the log, nothing can keep another node from editing at the same moment. */
    void makeWithoutLog(LiveDocument document, JournalListener listener) {
        Change change = changeOf(document);
        if (change != null) {
            listener.commit(change, Edit.Kind.SERVER, author);
        }
        made.complete(change != null);
    }

    private @Nullable Change changeOf(LiveDocument document) {
        Update update = editor.get();
        return update != null && document.replica().inspect(update) instanceof Change change ? change : null;
    }
}
