package io.elysion.realtime.shared.board;

import java.util.List;
import java.util.Optional;

/** The namespaces that this release knows, whether or not this node serves them. */
public record Namespaces(List<Namespace> all) {
    /**
     * Reads what {@link BoardId#toString()} wrote. Empty for an unknown namespace, such as one that a newer release
     * keeps in the same Redis.
     */
    public Optional<BoardId> parse(String text) {
        return all.stream()
                .filter(namespace -> text.startsWith(namespace.label() + "/"))
                .findFirst()
                .map(namespace ->
                        new BoardId(namespace, text.substring(namespace.label().length() + 1)));
    }
}
