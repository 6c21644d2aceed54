package io.elysion.realtime.ops.doctor;

import io.elysion.realtime.ops.settings.CodeSyncSettings;
import io.elysion.realtime.ops.settings.Settings;
import io.elysion.realtime.ops.settings.StoreSettings;
import io.elysion.realtime.projection.codesync.SupabaseStore;
import io.elysion.realtime.projection.elysion.HttpDocumentStore;
import io.elysion.realtime.projection.store.sql.DatabaseState;
import io.elysion.realtime.projection.store.sql.DatabaseUrl;
import io.elysion.realtime.shared.backend.BackendException;
import io.elysion.realtime.shared.backend.BackendHttp;
import io.elysion.realtime.shared.backend.BackendRequest;
import io.elysion.realtime.shared.backend.BackendResponse;
import io.elysion.realtime.shared.board.Namespace;
import io.elysion.realtime.shared.codesync.Supabase;
import io.elysion.realtime.shared.codesync.SupabaseException;
import io.elysion.realtime.shared.elysion.BackendClient;
import io.elysion.realtime.shared.port.StoreException;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;

/** Reads from each store with the node's credentials. */
final class StoreCheck {
    /** Stands for the identity of a database in which no node has created the tables. */
    private static final String NEW_DATABASE = "a new SQL database";

    private static final String NO_BOARD = new UUID(0, 0).toString();
    private static final Duration TIMEOUT = Duration.ofSeconds(5);

    /** What a node reads of each table. */
    private static final Map<String, String> CODESYNC_COLUMNS = Map.of(
            "room_members", "user_id,role",
            "code_sessions", "id,type,code",
            "collaboration_documents", "state_base64,revision,updated_at");

    private final ClockCheck clock;
    private final Consumer<Finding> report;

    StoreCheck(ClockCheck clock, Consumer<Finding> report) {
        this.clock = clock;
        this.report = report;
    }

    /** Returns the identities of the stores that answered. */
    Map<Namespace, String> examine(Settings settings) {
        Map<Namespace, String> identities = new EnumMap<>(Namespace.class);
        settings.elysion()
                .flatMap(elysion -> switch (elysion.store()) {
                    case StoreSettings.Sql sql -> examineDatabase(sql.url());
                    case StoreSettings.Http http -> examineBackend(http);
                })
                .ifPresent(identity -> identities.put(Namespace.ELYSION, identity));
        settings.codeSync()
                .flatMap(this::examineSupabase)
                .ifPresent(identity -> identities.put(Namespace.CODESYNC, identity));
        return identities;
    }

    private Optional<String> examineDatabase(DatabaseUrl url) {
        DatabaseState state;
        try {
            state = DatabaseState.of(url);
        } catch (StoreException e) {
            report.accept(Check.STORE.unreachable(String.valueOf(e.getMessage()), "Check DATABASE_URL."));
            return Optional.empty();
        }
        state.obstacles().forEach(obstacle -> report.accept(Check.STORE.failed(obstacle + ".")));
        if (state.obstacles().isEmpty()) {
            report.accept(Check.STORE.ok(url
                    + (state.identity().isPresent()
                            ? " has the tables."
                            : " is new. The first node creates the tables.")));
        }
        if (state.isPublic()) {
            report.accept(Check.STORE.failed("PUBLIC, anon or authenticated may read or change elysion_documents: start"
                    + " a node as the table's owner, which revokes that."));
        }
        if (!state.isDurable()) {
            report.accept(Check.STORE.warning(
                    "A crash of the database can undo saves: set fsync and synchronous_commit to on."));
        }
        return Optional.of(state.identity().orElse(NEW_DATABASE));
    }

    private Optional<String> examineBackend(StoreSettings.Http store) {
        try (BackendClient backend =
                        new BackendClient(store.backend(), store.secret().value(), clock.time());
                BackendHttp stranger = new BackendHttp(store.backend())) {
            // Any web server answers 404 for a board that does not exist. Only the backend asks for a token first.
            int withoutToken = stranger.send(load()).status();
            Instant asked = clock.time().instant();
            BackendResponse answer = backend.send(load());
            clock.compareWith(answer, asked);

            String identity = new HttpDocumentStore(backend).identity();
            report.accept(judge("The " + identity, withoutToken, answer.status()));
            return Optional.of(identity);
        } catch (BackendException e) {
            report.accept(Check.STORE.unreachable(
                    store.backend() + ": " + e.getMessage(),
                    "Check BUSINESS_BACKEND_URL, or set DATABASE_URL to store boards in SQL."));
            return Optional.empty();
        }
    }

    private static BackendRequest load() {
        return BackendRequest.get("internal", "boards", NO_BOARD, "document").timeout(TIMEOUT);
    }

    private static Finding judge(String api, int withoutToken, int withToken) {
        return switch (withToken) {
            case 200, 404, 410 ->
                withoutToken == 401 || withoutToken == 403
                        ? Check.STORE.ok(api + " accepts this node's token.")
                        : Check.STORE.failed(api
                                + " asks for no token, so it is not Elysion's backend: check BUSINESS_BACKEND_URL.");
            case 401, 403 ->
                Check.STORE.failed(api + " refuses this node's token: make INTERNAL_API_SECRET equal on both sides, and"
                        + " check the clocks.");
            default ->
                Check.STORE.failed(
                        api + " answered " + withToken + ": check BUSINESS_BACKEND_URL and the backend's log.");
        };
    }

    private Optional<String> examineSupabase(CodeSyncSettings door) {
        Supabase supabase = new Supabase(door.supabase(), door.serverKey().value());
        try (SupabaseStore store = new SupabaseStore(supabase, clock.time())) {
            List<Finding> failures = CODESYNC_COLUMNS.entrySet().stream()
                    .sorted(Map.Entry.comparingByKey())
                    .flatMap(table -> failureToRead(supabase, table.getKey(), table.getValue()).stream())
                    .toList();
            failures.forEach(report);
            if (failures.isEmpty()) {
                report.accept(Check.STORE.ok(store.identity() + " lets the key read CodeSync's three tables."));
            }
            return Optional.of(store.identity());
        } catch (SupabaseException e) {
            report.accept(Check.STORE.unreachable(
                    String.valueOf(e.getMessage()),
                    "Check SUPABASE_URL and SUPABASE_SECRET_KEY, and that CodeSync's migrations have run."));
            return Optional.empty();
        }
    }

    private static Optional<Finding> failureToRead(Supabase supabase, String table, String columns) {
        try {
            supabase.row(table, columns, Map.of("room_id", NO_BOARD));
            return Optional.empty();
        } catch (SupabaseException e) {
            if (!e.isPermissionDenied()) {
                throw new SupabaseException("Reading " + table + ": " + e.getMessage());
            }
            return Optional.of(Check.STORE.failed("Reading " + table + ": " + e.getMessage() + "."));
        }
    }
}
