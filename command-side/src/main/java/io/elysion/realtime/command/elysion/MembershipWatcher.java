package io.elysion.realtime.command.elysion;

import static java.util.Objects.requireNonNull;

import io.elysion.realtime.command.session.Session;
import io.elysion.realtime.command.session.Socket;
import io.elysion.realtime.command.socket.Connection;
import io.elysion.realtime.command.token.Role;
import io.elysion.realtime.shared.backend.BackendRequest;
import io.elysion.realtime.shared.backend.BackendResponse;
import io.elysion.realtime.shared.board.Author;
import io.elysion.realtime.shared.elysion.BackendClient;
import io.elysion.realtime.shared.limit.RareWarning;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.json.JsonMapper;

/** Asks the backend once a round for each person and board. A removal closes, a role changes, an error does nothing. */
final class MembershipWatcher extends Membership {
    private static final Logger log = LoggerFactory.getLogger(MembershipWatcher.class);
    private static final int CALLS_AT_ONCE = 8;
    private static final int MAX_ANSWER_BYTES = 64 * 1024;

    private record Member(String board, String user) {}

    private final BackendClient backend;
    private final Map<ElysionSessionPolicy, Socket> connected = new ConcurrentHashMap<>();
    private final ScheduledExecutorService rounds =
            Executors.newSingleThreadScheduledExecutor(Thread.ofVirtual().factory());
    private final ExecutorService calls =
            Executors.newFixedThreadPool(CALLS_AT_ONCE, Thread.ofVirtual().factory());
    private final RareWarning failures = new RareWarning(log);

    MembershipWatcher(BackendClient backend, Duration interval) {
        this.backend = backend;
        if (interval.isPositive()) {
            var unused = rounds.scheduleWithFixedDelay(
                    this::recheckAll, interval.toMillis(), interval.toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    @Override
    Session watch(ElysionSessionPolicy policy, Connection connection, Session session) {
        connected.put(policy, connection);
        return new Session() {
            @Override
            public void receive(byte[] message, Runnable handled) {
                session.receive(message, handled);
            }

            @Override
            public void tooLarge(Runnable close) {
                session.tooLarge(close);
            }

            @Override
            public void leave() {
                connected.remove(policy);
                session.leave();
            }
        };
    }

    /** An answer applies only to sockets that were open before the question: a later one may have a newer token. */
    private void recheckAll() {
        CompletableFuture.allOf(connected.keySet().stream()
                        .collect(Collectors.groupingBy(policy -> new Member(
                                policy.grant().board(), policy.grant().user())))
                        .entrySet()
                        .stream()
                        .map(tabs -> CompletableFuture.runAsync(() -> recheck(tabs.getKey(), tabs.getValue()), calls))
                        .toArray(CompletableFuture<?>[]::new))
                .join();
    }

    private void recheck(Member member, List<ElysionSessionPolicy> policies) {
        try {
            Role role = roleOf(member, policies.getFirst().author());
            policies.forEach(policy -> apply(role, policy));
        } catch (RuntimeException e) {
            failures.next()
                    .addKeyValue("boardId", member.board())
                    .addKeyValue("reason", e.getMessage())
                    .log("Membership could not be checked");
        }
    }

    /** Null for a person who has none. */
    private @Nullable Role roleOf(Member member, Author author) {
        BackendResponse answer = backend.send(BackendRequest.get("internal", "boards", member.board(), "access")
                .query("sub", member.user())
                .requestId(author.requestId())
                .maxResponseBytes(MAX_ANSWER_BYTES));
        if (answer.status() == 404) {
            return null;
        }
        if (answer.status() != 200) {
            throw new IllegalStateException("The backend answered " + answer.status());
        }
        String role = JsonMapper.shared().readTree(answer.body()).path("role").asString("");
        return requireNonNull(Role.of(role.toLowerCase(Locale.ROOT)), "The backend named an unknown role");
    }

    private void apply(@Nullable Role role, ElysionSessionPolicy policy) {
        Socket socket = connected.get(policy);
        if (socket == null || role == policy.role()) {
            return;
        }
        String board = policy.grant().board();
        try (Author.Scope scope = policy.author().inLogs()) {
            if (role == null) {
                connected.remove(policy);
                socket.close(ElysionClose.NOT_A_MEMBER);
                log.atInfo()
                        .addKeyValue("boardId", board)
                        .log("WebSocket connection closed: the person has no role on the board any more");
            } else {
                policy.changeRole(role);
                log.atInfo()
                        .addKeyValue("boardId", board)
                        .addKeyValue("role", role.label())
                        .log("Role of an open connection changed");
            }
        }
    }

    @Override
    public void close() {
        rounds.shutdownNow();
        calls.shutdownNow();
    }
}
