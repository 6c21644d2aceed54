package io.elysion.realtime.shared.codesync;

import io.elysion.realtime.shared.board.Namespace;
import io.elysion.realtime.shared.crdt.Replica;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A room's document: a text {@code file:<id>} for each file, and the map {@code file-initialized} that lists them. */
public final class RoomLayout {
    public static final Namespace NAMESPACE = new Namespace("rooms");

    public static final String REGISTRY = "file-initialized";

    /** The database function refuses a larger text. */
    public static final int MAX_FILE_BYTES = 1 << 20;

    /** The database function refuses a larger state, and texts that are larger together. */
    public static final int MAX_STORED_BYTES = 5 << 20;

    private static final String TEXT_PREFIX = "file:";

    private RoomLayout() {}

    public static String textOf(String file) {
        return TEXT_PREFIX + file;
    }

    /** The file that a root is named after, or null. */
    public static @Nullable String fileOf(String root) {
        return root.startsWith(TEXT_PREFIX) ? root.substring(TEXT_PREFIX.length()) : null;
    }

    public static boolean isRegistered(Replica room, String file) {
        return room.kindAt(REGISTRY, file) != null;
    }

    public static Set<String> registered(Replica room) {
        return room.entries(REGISTRY).keySet();
    }
}
