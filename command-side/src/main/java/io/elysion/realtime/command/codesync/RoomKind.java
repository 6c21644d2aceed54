package io.elysion.realtime.command.codesync;

import io.elysion.realtime.command.document.BoardHandle;
import io.elysion.realtime.command.document.BoardPolicy;
import io.elysion.realtime.command.document.DocumentType;
import io.elysion.realtime.shared.board.Namespace;

/** What the core needs to know about rooms. */
record RoomKind(BoardPolicy policy, RoomFiles files) implements DocumentType {
    @Override
    public Namespace namespace() {
        return Namespace.CODESYNC;
    }

    @Override
    public void prepare(BoardHandle room) {
        files.reconcile(room);
    }
}
