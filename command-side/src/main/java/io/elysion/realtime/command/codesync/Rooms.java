package io.elysion.realtime.command.codesync;

import io.elysion.realtime.command.board.Boards;
import io.elysion.realtime.command.document.BoardHandle;
import io.elysion.realtime.command.membership.MembershipPoller;
import io.elysion.realtime.command.session.RefusedUpdates;
import io.elysion.realtime.command.socket.Admission;
import io.elysion.realtime.command.token.Role;
import io.elysion.realtime.shared.board.Author;
import io.elysion.realtime.shared.codesync.SupabaseException;
import io.elysion.realtime.shared.limit.RareWarning;
import io.elysion.realtime.shared.redis.Redis;
import io.elysion.realtime.shared.runtime.Scheduler;
import java.time.Duration;
import org.slf4j.LoggerFactory;

/** Admits sockets to rooms: it checks the token, the membership and the connection limits. */
public final class Rooms {
    private static final RareWarning SUPABASE_FAILED = new RareWarning(LoggerFactory.getLogger(Rooms.class));

    private static final Duration RECHECK_EVERY = Duration.ofMinutes(1);

    private final Boards boards;
    private final RoomLimits limits;
    private final Scheduler scheduler;

    private final RefusedUpdates refused;
    private final Members members;
    private final RoomType type;
    private final ConnectionSlots slots;
    private final AdmittedTokens admittedTokens;
    private final MembershipPoller poller;

    public Rooms(
            Boards boards, RoomType type, RoomLimits limits, Redis redis, Scheduler scheduler, RefusedUpdates refused) {
        this.boards = boards;
        this.limits = limits;
        this.scheduler = scheduler;

        this.refused = refused;

        this.type = type;
        this.members = new Members(type.supabase(), type.files());
        this.slots = new ConnectionSlots(redis, limits, scheduler);
        this.admittedTokens = new AdmittedTokens(redis);
        this.poller = new MembershipPoller(members, RECHECK_EVERY, Integer.MAX_VALUE, scheduler);
    }

    /** Starts the heartbeat without which other nodes do not count this node's connections. */
    public void startHeartbeat() {
        scheduler.schedule(ConnectionSlots.HEARTBEAT_EVERY, this::startHeartbeat);
        slots.sendHeartbeat();
    }

    RoomLimits limits() {
        return limits;
    }

    Admission admit(String room, AccessToken token, String requestId) {
        try {
            Person person = members.identify(token).orElse(null);
            if (person == null) {
                boolean hasLapsed = token.hasExpired(scheduler.instant()) && admittedTokens.mayHold(token);
                return new Admission.Refused(hasLapsed ? CodeSyncClose.REFRESH : CodeSyncClose.INVALID_TOKEN, room);
            }
            Author author = new Author(person.id(), requestId);
            BoardHandle board = boards.handle(type, room);
            Role role = members.roleOf(board.id(), author).orElse(null);
            if (role == null) {
                return new Admission.Refused(CodeSyncClose.NOT_A_MEMBER, room);
            }
            return switch (slots.take(person.id(), room)) {
                case ConnectionSlots.Full full -> new Admission.Refused(full.reason(), room);
                case ConnectionSlots.Slot slot -> admitted(board, slot, person, role, token, author);
            };
        } catch (SupabaseException e) {
            SUPABASE_FAILED
                    .next()
                    .addKeyValue("reason", e.getMessage())
                    .log("Supabase could not be asked about a user");
            return new Admission.Refused(CodeSyncClose.SUPABASE_FAILED, room);
        }
    }

    private Admission admitted(
            BoardHandle room, ConnectionSlots.Slot slot, Person person, Role role, AccessToken token, Author author) {
        admittedTokens.remember(token);

        return new Admission.Admitted(room.id(), author, role.label(), connection -> {
            connection.closeAfter(token.maxSocketAge(scheduler.instant()), CodeSyncClose.REFRESH);
            MeteredSocket socket = new MeteredSocket(connection, new Traffic(limits, scheduler::nanos));
            CodeSyncSessionPolicy policy =
                    new CodeSyncSessionPolicy(person, author, role, room, socket, type.files(), scheduler, refused);
            connection.onEnd(() -> slots.release(slot));
            connection.onEnd(poller.watch(room, author, policy::rechecked));
            return socket.meter(room.join(policy, socket));
        });
    }
}
