package io.elysion.realtime.projection.elysion;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.elysion.realtime.projection.store.BoardKeys;
import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.elysion.ElysionLayout;

/** Gives each board an id in the document API that no other board has. */
final class DocumentIds {
    private static final String RESERVED_PREFIX = "ydoc-sha256-";

    private DocumentIds() {}

    static String of(BoardId board) {
        return board.namespace().equals(ElysionLayout.NAMESPACE) && canBeItsOwnId(board.name())
                ? board.name()
                : RESERVED_PREFIX + BoardKeys.digest(board);
    }

    private static boolean canBeItsOwnId(String name) {
        // Servers and proxies may resolve a dot segment even when it is percent-encoded.
        boolean dotSegment = name.equals(".") || name.equals("..");
        return !name.startsWith(RESERVED_PREFIX)
                && !dotSegment
                && UTF_8.newEncoder().canEncode(name);
    }
}
