package io.elysion.realtime.command.codesync;

import static java.util.Objects.requireNonNull;

import io.elysion.realtime.command.document.BoardHandle;
import io.elysion.realtime.command.token.Role;
import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.limit.RareWarning;
import io.elysion.realtime.shared.runtime.Scheduler;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.slf4j.LoggerFactory;

/** Looks at each room that has sockets here once a minute: who is still a member, and which files were deleted. */
final class Rechecks {
    private static final RareWarning FAILED = new RareWarning(LoggerFactory.getLogger(Rechecks.class));
    private static final Duration EVERY = Duration.ofMinutes(1);

    private final Members members;
    private final Consumer<BoardHandle> fileCheck;
    private final Scheduler scheduler;
    private final Map<BoardId, Set<CodeSyncSessionPolicy>> rooms = new HashMap<>();

    Rechecks(Members members, Consumer<BoardHandle> fileCheck, Scheduler scheduler) {
        this.members = members;
        this.fileCheck = fileCheck;
        this.scheduler = scheduler;
    }

    synchronized void add(BoardHandle room, CodeSyncSessionPolicy participant) {
        if (!rooms.containsKey(room.id())) {
            scheduler.schedule(EVERY, () -> recheck(room));
        }
        rooms.computeIfAbsent(room.id(), id -> new HashSet<>()).add(participant);
    }

    synchronized void remove(BoardHandle room, CodeSyncSessionPolicy participant) {
        requireNonNull(rooms.get(room.id())).remove(participant);
    }

    private synchronized void recheck(BoardHandle room) {
        Set<CodeSyncSessionPolicy> present = requireNonNull(rooms.get(room.id()));
        if (present.isEmpty()) {
            rooms.remove(room.id());
            return;
        }
        present.stream()
                .collect(Collectors.groupingBy(CodeSyncSessionPolicy::user))
                .forEach((user, sockets) -> attempt(room, () -> {
                    Optional<Role> role = members.roleOf(user, room.id().name());
                    sockets.forEach(participant -> participant.rechecked(role));
                }));
        attempt(room, () -> fileCheck.accept(room));
        scheduler.schedule(EVERY, () -> recheck(room));
    }

    /** An outage of Supabase changes nothing. The refresh close limits how long a removed member can stay. */
    private void attempt(BoardHandle room, Runnable check) {
        scheduler.executeBlocking(() -> {
            try {
                check.run();
            } catch (RuntimeException e) {
                FAILED.next()
                        .addKeyValue("boardId", room.id().name())
                        .addKeyValue("reason", e.getMessage())
                        .log("A room could not be rechecked");
            }
        });
    }
}
