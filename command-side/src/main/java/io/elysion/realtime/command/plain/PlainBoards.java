package io.elysion.realtime.command.plain;

import io.elysion.realtime.command.document.BoardPolicy;
import io.elysion.realtime.command.document.DocumentType;
import io.elysion.realtime.shared.board.Namespace;
import java.util.function.Predicate;

/**
 * What plain documents have in common.
 *
 * @param keptNames the names of those that keep their deleted content
 */
public record PlainBoards(BoardPolicy policy, Predicate<String> keptNames) implements DocumentType {
    public static final Namespace NAMESPACE = new Namespace("docs");

    @Override
    public Namespace namespace() {
        return NAMESPACE;
    }

    @Override
    public boolean keepsDeleted(String name) {
        return keptNames.test(name);
    }
}
