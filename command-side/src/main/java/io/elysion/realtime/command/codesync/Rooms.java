package io.elysion.realtime.command.codesync;

import io.elysion.realtime.command.board.Boards;
import io.elysion.realtime.command.document.BoardHandle;
import io.elysion.realtime.command.document.BoardPolicy;
import io.elysion.realtime.command.session.RefusedUpdates;
import io.elysion.realtime.command.socket.Admission;
import io.elysion.realtime.command.token.Role;
import io.elysion.realtime.shared.board.Author;
import io.elysion.realtime.shared.codesync.FileRows;
import io.elysion.realtime.shared.codesync.Supabase;
import io.elysion.realtime.shared.codesync.SupabaseException;
import io.elysion.realtime.shared.limit.RareWarning;
import io.elysion.realtime.shared.redis.Redis;
import io.elysion.realtime.shared.runtime.Scheduler;
import java.time.InstantSource;
import org.slf4j.LoggerFactory;

/** Lets people into rooms. */
public final class Rooms {
    private static final RareWarning SUPABASE_FAILED = new RareWarning(LoggerFactory.getLogger(Rooms.class));

    private final Boards boards;
    private final RoomLimits limits;
    private final Scheduler scheduler;
    private final InstantSource clock;
    private final RefusedUpdates refused;
    private final Members members;
    private final RoomKind kind;
    private final Seats seats;
    private final AdmittedTokens admittedTokens;
    private final Rechecks rechecks;

    public Rooms(
            Boards boards,
            BoardPolicy policy,
            RoomLimits limits,
            Supabase supabase,
            Redis redis,
            Scheduler scheduler,
            InstantSource clock,
            RefusedUpdates refused) {
        this.boards = boards;
        this.limits = limits;
        this.scheduler = scheduler;
        this.clock = clock;
        this.refused = refused;
        this.members = new Members(supabase);
        this.kind = new RoomKind(policy, new RoomFiles(new FileRows(supabase), limits.roomBytes()));
        this.seats = new Seats(redis, limits);
        this.admittedTokens = new AdmittedTokens(redis);
        this.rechecks = new Rechecks(members, kind.files()::removeDeleted, scheduler);
    }

    /** Makes this node's sockets count on the others, for as long as the scheduler runs. */
    public void keepSeats() {
        scheduler.schedule(Seats.BEAT_EVERY, this::keepSeats);
        seats.beat();
    }

    RoomLimits limits() {
        return limits;
    }

    Admission admit(String room, AccessToken token, String requestId) {
        try {
            Person person = members.identify(token).orElse(null);
            if (person == null) {
                boolean hasLapsed = token.hasExpired(clock.instant()) && admittedTokens.mayHold(token);
                return new Admission.Refused(hasLapsed ? CodeSyncClose.REFRESH : CodeSyncClose.INVALID_TOKEN, room);
            }
            Role role = members.roleOf(person.id(), room).orElse(null);
            if (role == null) {
                return new Admission.Refused(CodeSyncClose.NOT_A_MEMBER, room);
            }
            return switch (seats.take(person.id(), room)) {
                case Seats.Full full -> new Admission.Refused(full.reason(), room);
                case Seats.Seat seat -> admitted(seat, person, role, token, new Author(person.id(), requestId));
            };
        } catch (SupabaseException e) {
            SUPABASE_FAILED
                    .next()
                    .addKeyValue("reason", e.getMessage())
                    .log("Supabase could not be asked about a user");
            return new Admission.Refused(CodeSyncClose.SUPABASE_FAILED, room);
        }
    }

    private Admission admitted(Seats.Seat seat, Person person, Role role, AccessToken token, Author author) {
        admittedTokens.remember(token);
        BoardHandle room = boards.handle(kind, seat.room());
        return new Admission.Admitted(room.id(), author, role.label(), connection -> {
            connection.closeAfter(token.visitFrom(clock.instant()), CodeSyncClose.REFRESH);
            MeteredSocket socket = new MeteredSocket(connection, new Traffic(limits, scheduler::nanos));
            CodeSyncSessionPolicy participant =
                    new CodeSyncSessionPolicy(person, author, role, room, socket, kind.files(), scheduler, refused);
            rechecks.add(room, participant);
            return socket.meter(room.join(participant, socket), () -> {
                rechecks.remove(room, participant);
                seats.release(seat);
            });
        });
    }
}
