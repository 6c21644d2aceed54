package io.elysion.realtime.command.elysion;

import io.elysion.realtime.command.session.RefusedUpdates;
import io.elysion.realtime.command.session.SessionPolicy;
import io.elysion.realtime.command.token.Grant;
import io.elysion.realtime.command.token.Role;
import io.elysion.realtime.shared.board.Author;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;

/** Gives the simulator the real rules of {@code /yjs}, which are private to this package. */
public final class SimulatedEditors {
    private SimulatedEditors() {}

    public static SessionPolicy policyOf(String board, String user, String generation) {
        SizeRule sizes = new SizeRule(2 << 20, new RefusedUpdates(new SimpleMeterRegistry()), () -> false, () -> {});
        return new ElysionSessionPolicy(
                new Grant(user, board, Role.EDITOR), new Author(user, null), generation, true, sizes);
    }
}
