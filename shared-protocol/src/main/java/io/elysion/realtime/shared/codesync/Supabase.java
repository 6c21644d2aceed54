package io.elysion.realtime.shared.codesync;

import io.elysion.realtime.shared.backend.BackendException;
import io.elysion.realtime.shared.backend.BackendHttp;
import io.elysion.realtime.shared.backend.BackendRequest;
import io.elysion.realtime.shared.backend.BackendResponse;
import io.elysion.realtime.shared.limit.SizeCheck;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** A Supabase project's HTTP API, under its server key. Thread-safe. Calls block, and fail with {@link SupabaseException}. */
public final class Supabase implements AutoCloseable {
    /** Above the 8 s after which Supabase cancels a statement, with time to send a whole room. */
    public static final Duration CALL_TIMEOUT = Duration.ofSeconds(20);

    private final BackendHttp http;
    private final String serverKey;

    public Supabase(URI url, String serverKey) {
        this.http = new BackendHttp(url);
        this.serverKey = serverKey;
    }

    /** Holds no secret. */
    public String url() {
        return http.baseUrl();
    }

    /** The user whose access token this is. */
    public JsonNode user(String token) {
        return send(BackendRequest.get("auth", "v1", "user")
                .header("X-Supabase-Api-Version", "2024-01-01")
                .header("Authorization", "Bearer " + token));
    }

    /** The one row whose columns have these values. */
    public Optional<JsonNode> row(String table, String columns, Map<String, String> where) {
        return row(table, columns, where, SizeCheck.NONE);
    }

    public Optional<JsonNode> row(String table, String columns, Map<String, String> where, SizeCheck size) {
        return rows(select(table, columns, where).sizeCheck(size)).stream().findFirst();
    }

    /**
     * Reads all rows whose columns have these values, by {@code id}, which must be among the columns. A project cuts
     * answers short without saying so, so only an empty page is the last.
     */
    public void forEachRow(
            String table, String columns, Map<String, String> where, int pageRows, Consumer<JsonNode> action) {
        String last = null;
        while (true) {
            BackendRequest request =
                    select(table, columns, where).query("order", "id").query("limit", Integer.toString(pageRows));
            List<JsonNode> page = rows(last == null ? request : request.query("id", "gt." + last));
            if (page.isEmpty()) {
                return;
            }
            page.forEach(action);
            String previous = last;
            last = page.getLast().required("id").stringValue();
            if (last.equals(previous)) {
                throw new SupabaseException("Supabase answered with the same page twice");
            }
        }
    }

    /** Calls a database function. */
    public JsonNode call(String function, ObjectNode arguments) {
        byte[] body = JsonMapper.shared().writeValueAsBytes(arguments);
        return sendAsServer(BackendRequest.postJson(body, "rest", "v1", "rpc", function)
                .header("Content-Profile", "public")
                .timeout(CALL_TIMEOUT));
    }

    private static BackendRequest select(String table, String columns, Map<String, String> where) {
        BackendRequest request = BackendRequest.get("rest", "v1", table)
                .header("Accept-Profile", "public")
                .query("select", columns);
        new TreeMap<>(where).forEach((column, value) -> request.query(column, "eq." + value));
        return request;
    }

    private List<JsonNode> rows(BackendRequest request) {
        // Anything else would read as "no rows", which means that files were deleted or a member was removed.
        if (!(sendAsServer(request) instanceof ArrayNode rows)) {
            throw new SupabaseException("Supabase answered with something other than rows");
        }
        return rows.valueStream().toList();
    }

    /** A legacy key is a JWT, which names the role. The newer keys are not, and may be refused as a bearer. */
    private JsonNode sendAsServer(BackendRequest request) {
        return send(serverKey.startsWith("sb_") ? request : request.header("Authorization", "Bearer " + serverKey));
    }

    private JsonNode send(BackendRequest request) {
        BackendResponse response;
        try {
            response = http.send(request.header("apikey", serverKey).header("Accept", "application/json"));
        } catch (BackendException e) {
            throw new SupabaseException("Supabase failed: " + e.getMessage());
        }
        JsonNode body = jsonOf(response);
        if (response.status() != 200) {
            throw SupabaseException.answered(response.status(), body);
        }
        return body;
    }

    /** A gateway's error page is not JSON. */
    private static JsonNode jsonOf(BackendResponse response) {
        try {
            return JsonMapper.shared().readTree(response.body());
        } catch (JacksonException e) {
            return MissingNode.getInstance();
        }
    }

    @Override
    public void close() {
        http.close();
    }
}
