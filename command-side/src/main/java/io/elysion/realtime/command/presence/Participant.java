package io.elysion.realtime.command.presence;

import java.util.HashSet;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One socket in a board's presence, with the Yjs client ids that it has announced. */
public final class Participant {
    final @Nullable String user;
    private final UnaryOperator<String> presentation;
    final Set<Long> clients = new HashSet<>(2);
    boolean hasSentAwareness;

    /** Whether the client sends back the states that it takes, as y-websocket does. */
    boolean echoes;

    /** Whether others see something else than the client sent. */
    boolean isRewritten;

    /** @param presentation turns a state that the client sent into the one that others see */
    public Participant(@Nullable String user, UnaryOperator<String> presentation) {
        this.user = user;
        this.presentation = presentation;
    }

    String present(String state) {
        String presented = presentation.apply(state);
        isRewritten |= !presented.equals(state);
        return presented;
    }

    /** Whether these client ids can all be the socket's own: those that it announced, or else a single one. */
    public boolean mayOwn(Set<Long> ids) {
        return clients.isEmpty() ? ids.size() <= 1 : clients.containsAll(ids);
    }
}
