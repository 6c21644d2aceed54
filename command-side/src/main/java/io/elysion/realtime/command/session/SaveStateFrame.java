package io.elysion.realtime.command.session;

import io.elysion.realtime.shared.wire.Frames;
import java.util.Locale;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * Message type 7, for clients that ask with {@code status=1}.
 *
 * <pre>
 * varUint(7) varString({"status": "saved" | "pending" | "error", "revision": N, "savedAt": ISO time | null})
 * </pre>
 */
public final class SaveStateFrame {
    private static final int TYPE = 7;

    private SaveStateFrame() {}

    public static byte[] of(SaveState state) {
        return Frames.of(TYPE, JsonMapper.shared().writeValueAsBytes(json(state)));
    }

    public static ObjectNode json(SaveState state) {
        return JsonMapper.shared()
                .createObjectNode()
                .put("status", state.status().name().toLowerCase(Locale.ROOT))
                .put("revision", state.version())
                .put("savedAt", state.savedAt() == null ? null : state.savedAt().toString());
    }
}
