package io.elysion.realtime.ops.settings;

import io.elysion.realtime.command.codesync.RoomLimits;
import io.elysion.realtime.shared.codesync.RoomLayout;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;

/**
 * The endpoint {@code /rooms}.
 *
 * @param supabase has no trailing slash
 * @param allowedOrigins spelled as browsers send them: lower case, without a default port
 */
public record CodeSyncSettings(
        URI supabase,
        Secret serverKey,
        Set<String> allowedOrigins,
        Duration persistInterval,
        Duration roomIdle,
        RoomLimits limits) {

    static Optional<CodeSyncSettings> read(Variables variables) {
        String url = variables.nameInUse("SUPABASE_URL", "NEXT_PUBLIC_SUPABASE_URL");
        if (!variables.isSet(url)) {
            return Optional.empty();
        }
        String key = keyName(variables);
        variables.require(key, url + " needs it, or the older SUPABASE_SERVICE_ROLE_KEY");
        return Optional.of(new CodeSyncSettings(
                variables.parsed(url, Addresses::httpBase).orElse(URI.create("")),
                variables.parsed(key, Headers::secretValue).orElse(Variables.NO_SECRET),
                allowedOrigins(variables),
                variables.millis("COLLABORATION_PERSIST_INTERVAL_MS", 5_000, 1_000),
                variables.millis("COLLABORATION_ROOM_IDLE_MS", 300_000, 10_000),
                limits(variables)));
    }

    private static RoomLimits limits(Variables variables) {
        return new RoomLimits(
                variables.integer("COLLABORATION_MAX_CONNECTIONS_PER_USER", 5, 1, Integer.MAX_VALUE),
                variables.integer("COLLABORATION_MAX_CONNECTIONS_PER_ROOM", 50, 1, Integer.MAX_VALUE),
                variables.integer("COLLABORATION_MAX_PAYLOAD_BYTES", 1 << 20, 1024, 16 << 20),
                variables.integer(
                        "COLLABORATION_MAX_DOCUMENT_BYTES",
                        RoomLayout.MAX_STORED_BYTES,
                        1024,
                        RoomLayout.MAX_STORED_BYTES),
                variables.integer("COLLABORATION_MAX_MESSAGES_PER_SECOND", 60, 1, Integer.MAX_VALUE),
                variables.integer("COLLABORATION_MAX_BYTES_PER_SECOND", 1 << 20, 1024, Integer.MAX_VALUE));
    }

    static String keyName(Variables variables) {
        return variables.nameInUse("SUPABASE_SECRET_KEY", "SUPABASE_SERVICE_ROLE_KEY");
    }

    private static Set<String> allowedOrigins(Variables variables) {
        String name = "COLLABORATION_ALLOWED_ORIGINS";
        if (variables.parsed("NODE_ENV", "production"::equals).orElse(false)) {
            variables.require(name, "NODE_ENV=production needs it");
        }
        return variables.parsed(name, "http://localhost:3000,http://127.0.0.1:3000", Addresses::origins);
    }
}
