package io.elysion.realtime.shared.board;

import java.util.Arrays;
import java.util.Optional;

/** A board's identity. The name is the client's text, and may hold any characters. */
public record BoardId(Namespace namespace, String name) {

    /** Reads what {@link #toString()} wrote. */
    public static BoardId parse(String text) {
        return tryParse(text).orElseThrow(() -> new IllegalArgumentException("Not a board id: " + text));
    }

    /** Empty for an unknown namespace too, such as one that a newer release keeps in the same Redis. */
    public static Optional<BoardId> tryParse(String text) {
        return Arrays.stream(Namespace.values())
                .filter(namespace -> text.startsWith(namespace.label() + "/"))
                .findFirst()
                .map(namespace ->
                        new BoardId(namespace, text.substring(namespace.label().length() + 1)));
    }

    /** For example {@code yjs/default} or {@code docs/notes/today}. */
    @Override
    public String toString() {
        return namespace.label() + "/" + name;
    }
}
