package io.elysion.realtime.command.plain;

import io.elysion.realtime.command.document.BoardPolicy;
import io.elysion.realtime.command.document.DocumentType;
import io.elysion.realtime.shared.board.Namespace;

/** What plain documents have in common. */
public record PlainBoards(BoardPolicy policy) implements DocumentType {
    public static final Namespace NAMESPACE = new Namespace("docs");

    @Override
    public Namespace namespace() {
        return NAMESPACE;
    }
}
