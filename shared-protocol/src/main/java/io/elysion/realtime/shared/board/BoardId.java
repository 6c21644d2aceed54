package io.elysion.realtime.shared.board;

import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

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

    /** An enum's own hash differs from one process to the next, and so would the order of boards in a simulated run. */
    @Override
    public int hashCode() {
        return 31 * namespace.label().hashCode() + name.hashCode();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof BoardId that && namespace.equals(that.namespace) && name.equals(that.name);
    }

    /** For example {@code yjs/default} or {@code docs/notes/today}. */
    @Override
    public String toString() {
        return namespace.label() + "/" + name;
    }
}
