package io.elysion.realtime.projection.codesync;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import io.elysion.realtime.shared.codesync.Supabase;
import io.elysion.realtime.shared.testing.LoopbackServer;
import io.elysion.realtime.shared.testing.TestPostgres;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A Supabase project: a real PostgreSQL database, behind as much of PostgREST as the store uses. */
final class Project implements AutoCloseable {
    private static final int MAX_ROWS = 40;
    private static final Map<String, String> TYPES = Map.of(
            "p_room_id",
            "uuid",
            "p_state_base64",
            "text",
            "p_state_bytes",
            "integer",
            "p_files",
            "jsonb",
            "p_expected_revision",
            "bigint");

    /** Runs once, between the arrival of the next write without an expected revision and its transaction. */
    final AtomicReference<Runnable> beforeWrite = new AtomicReference<>();

    final AtomicInteger calls = new AtomicInteger();

    /** The last call's {@code apikey} and {@code Authorization}, as far as it had them. */
    volatile List<String> keyHeaders = List.of();

    private final URI database;
    private final LoopbackServer server = new LoopbackServer(this::answer);

    Project(TestPostgres postgres) throws SQLException, IOException {
        String name = "test_" + UUID.randomUUID().toString().replace("-", "");
        try (Connection admin = connect(URI.create(postgres.url()));
                Statement statement = admin.createStatement()) {
            statement.execute("create database " + name);
            statement.execute(
                    "do $$ begin create role anon; create role authenticated; create role service_role; exception when duplicate_object then end $$");
        }
        database = URI.create(postgres.url(name));
        try (InputStream schema = Project.class.getResourceAsStream("codesync.sql")) {
            sql(new String(schema.readAllBytes(), UTF_8));
        }
        grant();
    }

    Supabase client() {
        return client("sb_secret_test");
    }

    Supabase client(String key) {
        return new Supabase(server.url(), key);
    }

    void grant() throws SQLException, IOException {
        sql(Files.readString(Path.of("../ops/sql/codesync-grants.sql")));
    }

    void migrate() throws SQLException, IOException {
        sql(Files.readString(Path.of("../ops/sql/codesync-expected-revision.sql")));
    }

    /** Returns the first value of the result, if there is one. */
    String sql(String sql, String... parameters) throws SQLException {
        return sqlAs("postgres", sql, parameters);
    }

    String sqlAs(String role, String sql, String... parameters) throws SQLException {
        try (Connection connection = connect(database);
                Statement session = connection.createStatement();
                PreparedStatement statement = connection.prepareStatement(sql)) {
            session.execute("set role " + role);
            for (int i = 0; i < parameters.length; i++) {
                statement.setObject(i + 1, parameters[i], Types.OTHER);
            }
            ResultSet result = statement.execute() ? statement.getResultSet() : null;
            return result != null && result.next() ? result.getString(1) : null;
        }
    }

    private static Connection connect(URI url) throws SQLException {
        String[] login = url.getUserInfo().split(":", 2);
        return DriverManager.getConnection(
                "jdbc:postgresql://" + url.getHost() + ":" + url.getPort() + url.getPath(), login[0], login[1]);
    }

    private void answer(HttpExchange call) throws IOException {
        keyHeaders = Stream.of("apikey", "Authorization")
                .map(call.getRequestHeaders()::getFirst)
                .filter(Objects::nonNull)
                .toList();
        try {
            String body = call.getRequestMethod().equals("POST")
                    ? write(JsonMapper.shared().readTree(call.getRequestBody().readAllBytes()))
                    : read(call.getRequestURI());
            LoopbackServer.reply(call, 200, body.getBytes(UTF_8));
        } catch (SQLException e) {
            String code = e.getSQLState().equals("42883") ? "PGRST202" : e.getSQLState();
            int status = Map.of("PGRST202", 404, "23503", 409, "PT409", 409, "42501", 403)
                    .getOrDefault(code, 400);
            LoopbackServer.reply(call, status, ("{\"code\":\"" + code + "\"}").getBytes(UTF_8));
        }
    }

    private String write(JsonNode arguments) throws SQLException {
        calls.incrementAndGet();
        if (!arguments.has("p_expected_revision")) {
            Optional.ofNullable(beforeWrite.getAndSet(null)).ifPresent(Runnable::run);
        }
        String named = arguments.propertyNames().stream()
                .map(name -> name + " => ?::" + TYPES.get(name))
                .collect(Collectors.joining(", "));
        String[] values = arguments
                .valueStream()
                .map(value -> value.isString() ? value.stringValue() : value.toString())
                .toArray(String[]::new);
        return sqlAs("service_role", "select persist_collaboration_document(" + named + ")", values);
    }

    private String read(URI address) throws SQLException {
        Map<String, String> query = Arrays.stream(address.getQuery().split("&", -1))
                .map(pair -> pair.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
        String columns = query.remove("select");
        String order = Objects.requireNonNullElse(query.remove("order"), "1");
        query.remove("limit");
        String where = query.entrySet().stream()
                .map(filter -> filter.getKey() + (filter.getValue().startsWith("eq.") ? " = ?" : " > ?"))
                .collect(Collectors.joining(" and "));
        String table = address.getPath().substring("/rest/v1/".length());
        return sqlAs(
                "service_role",
                "select coalesce(json_agg(found), '[]') from (select %s from %s where %s order by %s limit %d) found"
                        .formatted(columns, table, where, order, MAX_ROWS),
                query.values().stream()
                        .map(filter -> filter.substring("eq.".length()))
                        .toArray(String[]::new));
    }

    @Override
    public void close() {
        server.close();
    }
}
