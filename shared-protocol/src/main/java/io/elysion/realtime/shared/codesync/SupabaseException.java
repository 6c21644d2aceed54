package io.elysion.realtime.shared.codesync;

import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A call to Supabase failed. The message holds no secret and none of a user's text. */
public final class SupabaseException extends RuntimeException {
    private static final Pattern CODE = Pattern.compile("\\w{1,64}");

    private static final String PERMISSION_DENIED = "42501";

    private final String code;

    public SupabaseException(String message) {
        this(message, "");
    }

    private SupabaseException(String message, String code) {
        super(message);
        this.code = code;
    }

    static SupabaseException answered(int status, JsonNode body) {
        String code = Stream.of(body.path("code"), body.path("error_code"))
                .filter(JsonNode::isString)
                .map(JsonNode::stringValue)
                .filter(CODE.asMatchPredicate())
                .findFirst()
                .orElse("");
        String message = ("Supabase answered " + status + " " + code).strip();
        return new SupabaseException(
                code.equals(PERMISSION_DENIED)
                        ? message + " (permission denied): use the secret key, and run ops/sql/codesync-grants.sql"
                        : message,
                code);
    }

    public boolean isPermissionDenied() {
        return code.equals(PERMISSION_DENIED);
    }

    /** The error code of Auth, PostgREST or PostgreSQL. Empty if the gateway answered in their place, or nobody did. */
    public String code() {
        return code;
    }
}
