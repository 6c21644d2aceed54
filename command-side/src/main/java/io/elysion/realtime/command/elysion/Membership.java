package io.elysion.realtime.command.elysion;

import io.elysion.realtime.command.session.Session;
import io.elysion.realtime.command.socket.Connection;
import io.elysion.realtime.shared.elysion.BackendClient;
import java.time.Duration;

/** A token is checked once, and its socket outlives it. This is what keeps such a socket honest. */
public abstract class Membership implements AutoCloseable {

    Membership() {}

    /** Asks the business backend about everyone who is connected. A zero interval never asks. */
    public static Membership recheckedBy(BackendClient backend, Duration interval) {
        return new MembershipWatcher(backend, interval);
    }

    /** For boards with no backend to ask: a socket ends in time, and its client needs a valid token again. */
    public static Membership expiringAfter(Duration maxAge) {
        return new Membership() {
            @Override
            Session watch(ElysionSessionPolicy policy, Connection connection, Session session) {
                connection.closeAfter(maxAge, ElysionClose.MAX_AGE);
                return session;
            }
        };
    }

    /** Returns the session to use from now on. */
    abstract Session watch(ElysionSessionPolicy policy, Connection connection, Session session);

    @Override
    public void close() {}
}
