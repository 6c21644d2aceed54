package io.elysion.realtime.ops.inspect;

import io.elysion.realtime.command.door.elysion.Restore;
import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.crdt.Draft;
import io.elysion.realtime.shared.crdt.Replica;
import io.elysion.realtime.shared.crdt.Structure;
import io.elysion.realtime.shared.crdt.Update;
import io.elysion.realtime.shared.supabase.RoomLayout;
import java.time.Instant;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Old content, and the rule by which it returns to a board of its door. It needs no shared history. */
interface Restoration {
    /** Null if the board has that content already. */
    @Nullable
    Update editOf(Replica live);

    static Restoration of(BoardId board, Replica old) {
        return switch (board.namespace()) {
            case ELYSION -> {
                Restore restore = new Restore(old);
                yield live -> restore.editOf(live, Instant.now());
            }
            case PLAIN -> {
                Structure past = old.structure();
                yield live ->
                        editOf(live, past, Stream.concat(past.rootNames().stream(), live.content().keySet().stream()));
            }
            case CODESYNC -> {
                Structure past = old.structure();
                Set<String> files = RoomLayout.registered(old);
                // The registry follows CodeSync's table of files, so a file that came or went since stays as it is.
                yield live -> editOf(
                        live,
                        past,
                        RoomLayout.registered(live).stream()
                                .filter(files::contains)
                                .map(RoomLayout::textOf));
            }
        };
    }

    private static @Nullable Update editOf(Replica live, Structure past, Stream<String> roots) {
        Draft draft = new Draft();
        roots.forEach(root -> draft.restore(root, past));
        Update edit = live.prepare(draft);
        return edit.structs() == 0 ? null : edit;
    }
}
