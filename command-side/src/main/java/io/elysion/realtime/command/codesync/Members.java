package io.elysion.realtime.command.codesync;

import static java.util.Objects.requireNonNull;

import io.elysion.realtime.command.document.BoardHandle;
import io.elysion.realtime.command.membership.MembershipPoller;
import io.elysion.realtime.command.token.Role;
import io.elysion.realtime.shared.board.Author;
import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.codesync.Supabase;
import io.elysion.realtime.shared.codesync.SupabaseException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Asks Supabase who a user is, and which role they have. Any failure but a clear refusal throws {@link
 * SupabaseException}.
 */
record Members(Supabase supabase, RoomFiles files) implements MembershipPoller.Source {
    /**
     * The error codes with which Supabase Auth refuses a user's token. A 401 for a wrong server key has none of them.
     */
    private static final Set<String> BAD_TOKEN = Set.of(
            "bad_jwt",
            "no_authorization",
            "session_expired",
            "session_not_found",
            "user_banned",
            "user_not_found",
            "validation_failed");

    Optional<Person> identify(AccessToken token) {
        try {
            return token.fitsInHeader() ? Optional.of(Person.of(supabase.user(token.value()))) : Optional.empty();
        } catch (SupabaseException e) {
            if (BAD_TOKEN.contains(e.code())) {
                return Optional.empty();
            }
            throw e;
        }
    }

    @Override
    public Optional<Role> roleOf(BoardId room, Author user) {
        return supabase.row(
                        "room_members", "role", Map.of("room_id", room.name(), "user_id", requireNonNull(user.user())))
                .map(row -> Role.of(row.path("role").asString("")));
    }

    /** Files are deleted through Supabase, which tells nobody, so each round looks for that too. */
    @Override
    public void afterRoles(BoardHandle room) {
        files.removeDeleted(room);
    }
}
