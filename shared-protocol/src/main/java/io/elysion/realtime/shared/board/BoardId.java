package io.elysion.realtime.shared.board;

/** A board's identity. The name is the client's text, and may hold any characters. */
public record BoardId(Namespace namespace, String name) {

    /** For example {@code yjs/default} or {@code docs/notes/today}. */
    @Override
    public String toString() {
        return namespace.label() + "/" + name;
    }
}
