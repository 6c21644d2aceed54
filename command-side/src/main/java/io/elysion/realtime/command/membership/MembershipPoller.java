package io.elysion.realtime.command.membership;

import static java.util.Objects.requireNonNull;

import io.elysion.realtime.command.document.BoardHandle;
import io.elysion.realtime.command.token.Role;
import io.elysion.realtime.shared.board.Author;
import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.limit.RareWarning;
import io.elysion.realtime.shared.runtime.Futures;
import io.elysion.realtime.shared.runtime.Scheduler;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Asks at intervals which role each connected user has, since a socket outlives the token that admitted it. Each board
 * has its own rounds, with one question for each user. A question that fails changes nothing.
 */
public final class MembershipPoller {
    private static final RareWarning FAILED = new RareWarning(LoggerFactory.getLogger(MembershipPoller.class));

    /** The service that knows who the members are. Its methods block, and throw if it gives no clear answer. */
    public interface Source {
        /** Empty if the user is no member of the board. */
        Optional<Role> roleOf(BoardId board, Author user);

        /** Further work for each round of a board. */
        default void afterRoles(BoardHandle board) {}
    }

    private record Member(Author user, Consumer<Optional<Role>> onAnswer) {}

    private final Source source;
    private final Duration interval;
    private final int maxCalls;
    private final Scheduler scheduler;
    private final Map<BoardId, Set<Member>> boards = new HashMap<>();
    private final Queue<Runnable> waitingCalls = new ArrayDeque<>();
    private int runningCalls;

    /** @param maxCalls how many calls to the source may run at once, for all boards together */
    public MembershipPoller(Source source, Duration interval, int maxCalls, Scheduler scheduler) {
        this.source = source;
        this.interval = interval;
        this.maxCalls = maxCalls;
        this.scheduler = scheduler;
    }

    /** Passes each round's answer for the user to {@code onAnswer}. Returns the action that ends this. */
    public synchronized Runnable watch(BoardHandle board, Author user, Consumer<Optional<Role>> onAnswer) {
        if (boards.putIfAbsent(board.id(), new LinkedHashSet<>()) == null) {
            scheduler.schedule(interval, () -> startRound(board));
        }
        Set<Member> members = requireNonNull(boards.get(board.id()));
        Member member = new Member(user, onAnswer);
        members.add(member);
        return () -> {
            synchronized (this) {
                members.remove(member);
            }
        };
    }

    /** An answer applies only to sockets that were open before the question: a later one may have a newer token. */
    private synchronized void startRound(BoardHandle board) {
        Set<Member> members = requireNonNull(boards.get(board.id()));
        if (members.isEmpty()) {
            boards.remove(board.id());
            return;
        }
        List<CompletableFuture<?>> calls = new ArrayList<>();
        members.stream()
                .collect(Collectors.groupingBy(member -> requireNonNull(member.user.user())))
                .forEach((user, sockets) -> calls.add(call(board, () -> {
                    Optional<Role> role = source.roleOf(board.id(), sockets.getFirst().user);
                    sockets.forEach(socket -> socket.onAnswer.accept(role));
                })));
        calls.add(call(board, () -> source.afterRoles(board)));
        var unused = CompletableFuture.allOf(calls.toArray(CompletableFuture<?>[]::new))
                .thenRun(() -> scheduler.schedule(interval, () -> startRound(board)));
    }

    private CompletableFuture<?> call(BoardHandle board, Runnable question) {
        return CompletableFuture.runAsync(question, this::enqueue).exceptionally(failure -> {
            FAILED.next()
                    .addKeyValue("boardId", board.id().name())
                    .addKeyValue("reason", Futures.causeOf(failure).getMessage())
                    .log("Membership could not be checked");
            return null;
        });
    }

    private synchronized void enqueue(Runnable call) {
        waitingCalls.add(call);
        if (runningCalls < maxCalls) {
            runningCalls++;
            scheduler.executeBlocking(() -> {
                for (Runnable next = nextCall(); next != null; next = nextCall()) {
                    next.run();
                }
            });
        }
    }

    private synchronized @Nullable Runnable nextCall() {
        if (waitingCalls.isEmpty()) {
            runningCalls--;
        }
        return waitingCalls.poll();
    }
}
