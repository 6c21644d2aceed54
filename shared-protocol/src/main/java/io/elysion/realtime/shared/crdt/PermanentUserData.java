package io.elysion.realtime.shared.crdt;

import io.elysion.realtime.shared.crdt.content.Binary;
import io.elysion.realtime.shared.crdt.content.Content;
import io.elysion.realtime.shared.crdt.content.SharedArray;
import io.elysion.realtime.shared.crdt.content.SharedMap;
import io.elysion.realtime.shared.crdt.content.Value;
import org.jspecify.annotations.Nullable;

/**
 * Recognises what {@code Y.PermanentUserData} keeps about one user: a map of that user's client ids and delete sets. Every
 * open client throws if such a record is removed. An app may keep them in any map, so only their shape tells.
 */
final class PermanentUserData {

    private PermanentUserData() {}

    /** Whether it is a map with a record in it, directly or in a further map. */
    static boolean holdsRecord(@Nullable Content content) {
        return content instanceof SharedMap map
                && map.entries().values().stream().anyMatch(entry -> isRecord(entry) || holdsRecord(entry));
    }

    static boolean isRecord(@Nullable Content content) {
        return content instanceof SharedMap record
                && record.entries().size() == 2
                && record.entries().get("ids") instanceof SharedArray ids
                && record.entries().get("ds") instanceof SharedArray deleteSets
                && ids.items().stream()
                        .allMatch(id -> id instanceof Value && id.toJson().isNumber())
                && deleteSets.items().stream().allMatch(Binary.class::isInstance);
    }
}
