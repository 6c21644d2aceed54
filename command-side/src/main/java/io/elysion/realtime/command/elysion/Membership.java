package io.elysion.realtime.command.elysion;

import static java.util.Objects.requireNonNull;

import io.elysion.realtime.command.document.BoardHandle;
import io.elysion.realtime.command.membership.MembershipPoller;
import io.elysion.realtime.command.socket.Connection;
import io.elysion.realtime.command.token.Role;
import io.elysion.realtime.shared.backend.BackendRequest;
import io.elysion.realtime.shared.backend.BackendResponse;
import io.elysion.realtime.shared.board.Author;
import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.elysion.BackendClient;
import io.elysion.realtime.shared.runtime.Scheduler;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.spi.LoggingEventBuilder;
import tools.jackson.databind.json.JsonMapper;

/** Ends the access of a socket whose user was removed from the board after its token was checked. */
public final class Membership {
    private static final Logger log = LoggerFactory.getLogger(Membership.class);
    private static final int CALLS_AT_ONCE = 8;
    private static final int MAX_ANSWER_BYTES = 64 * 1024;

    private final @Nullable MembershipPoller poller;
    private final @Nullable Duration maxAge;

    private Membership(@Nullable MembershipPoller poller, @Nullable Duration maxAge) {
        this.poller = poller;
        this.maxAge = maxAge;
    }

    /** Asks the business backend about everyone who is connected. A zero interval never asks. */
    public static Membership recheckedBy(BackendClient backend, Duration interval, Scheduler scheduler) {
        MembershipPoller.Source source = (board, user) -> roleOf(backend, board, user);
        return new Membership(
                interval.isZero() ? null : new MembershipPoller(source, interval, CALLS_AT_ONCE, scheduler), null);
    }

    /** For boards with no backend to ask: a socket is closed at this age, and its client needs a valid token again. */
    public static Membership expiringAfter(Duration maxAge) {
        return new Membership(null, maxAge);
    }

    void watch(BoardHandle board, ElysionSessionPolicy policy, Connection connection) {
        if (maxAge != null) {
            connection.closeAfter(maxAge, ElysionClose.MAX_AGE);
        }
        if (poller != null) {
            connection.onEnd(poller.watch(board, policy.author(), role -> apply(role, board.id(), policy, connection)));
        }
    }

    private static Optional<Role> roleOf(BackendClient backend, BoardId board, Author user) {
        BackendResponse answer = backend.send(BackendRequest.get("internal", "boards", board.name(), "access")
                .query("sub", requireNonNull(user.user()))
                .requestId(user.requestId())
                .maxResponseBytes(MAX_ANSWER_BYTES));
        if (answer.status() == 404) {
            return Optional.empty();
        }
        if (answer.status() != 200) {
            throw new IllegalStateException("The backend answered " + answer.status());
        }
        String role = JsonMapper.shared().readTree(answer.body()).path("role").asString("");
        return Optional.of(requireNonNull(Role.of(role.toLowerCase(Locale.ROOT)), "The backend named an unknown role"));
    }

    private static void apply(Optional<Role> role, BoardId board, ElysionSessionPolicy policy, Connection connection) {
        if (!connection.isOpen() || role.equals(Optional.of(policy.role()))) {
            return;
        }
        try (Author.Scope scope = policy.author().inLogs()) {
            LoggingEventBuilder line = log.atInfo().addKeyValue("boardId", board.name());
            if (role.isEmpty()) {
                connection.close(ElysionClose.NOT_A_MEMBER);
                line.log("WebSocket connection closed: the person has no role on the board any more");
            } else {
                policy.changeRole(role.get());
                line.addKeyValue("role", role.get().label()).log("Role of an open connection changed");
            }
        }
    }
}
