package io.elysion.realtime.ops.inspect;

import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.codesync.RoomLayout;
import io.elysion.realtime.shared.crdt.Draft;
import io.elysion.realtime.shared.crdt.InexactContentException;
import io.elysion.realtime.shared.crdt.Replica;
import io.elysion.realtime.shared.crdt.Structure;
import io.elysion.realtime.shared.crdt.Update;
import io.elysion.realtime.shared.elysion.Restore;
import java.time.Instant;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Old content, and the rule by which it returns to a board of its door. It needs no shared history. */
interface Restoration {
    int ROOTS_IN_REFUSAL = 10;

    /** Null if the board has that content already. */
    @Nullable
    Update editOf(Replica live);

    /** @param roots those to restore, or none for all that the door's rule covers */
    static Restoration of(BoardId board, Replica old, Set<String> roots) {
        return switch (board.namespace()) {
            case ELYSION -> {
                Restore restore = new Restore(old, chosen(roots, Restore.ROOTS));
                yield live -> restore.editOf(live, Instant.now());
            }
            case PLAIN -> {
                Structure past = old.structure();
                yield live -> {
                    Set<String> known = new TreeSet<>(live.structure().rootNames());
                    known.addAll(past.rootNames());
                    return editOf(live, past, chosen(roots, known));
                };
            }
            case CODESYNC -> {
                Structure past = old.structure();
                Set<String> files = RoomLayout.registered(old);
                // The registry follows CodeSync's table of files, so a file that came or went since stays as it is.
                yield live -> {
                    Set<String> texts = RoomLayout.registered(live).stream()
                            .filter(files::contains)
                            .map(RoomLayout::textOf)
                            .collect(Collectors.toSet());
                    return editOf(live, past, chosen(roots, texts));
                };
            }
        };
    }

    /** A misspelt name is refused, or the restore would report that nothing had to change. */
    private static Set<String> chosen(Set<String> named, Set<String> possible) {
        for (String root : named) {
            if (!possible.contains(root)) {
                throw new RefusedException(
                        "This board has no root " + Words.quote(root) + " that can be restored." + hint(possible));
            }
        }
        return named.isEmpty() ? possible : named;
    }

    private static String hint(Set<String> possible) {
        String end = possible.size() > ROOTS_IN_REFUSAL ? " and more." : ".";
        return possible.isEmpty()
                ? ""
                : possible.stream()
                        .sorted()
                        .limit(ROOTS_IN_REFUSAL)
                        .map(Words::quote)
                        .collect(Collectors.joining(", ", " It has ", end));
    }

    private static @Nullable Update editOf(Replica live, Structure past, Set<String> roots) {
        Draft draft = new Draft();
        roots.forEach(root -> draft.restore(root, past));
        try {
            Update edit = live.prepare(draft);
            return edit.structs() == 0 ? null : edit;
        } catch (InexactContentException e) {
            throw new RefusedException(
                    e.getMessage() + ", so nothing was changed. Name the other roots to restore them.");
        }
    }
}
