package io.elysion.realtime.ops.inspect;

import io.elysion.realtime.shared.crdt.content.Content;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** An effect in which a whole value gave way to another. */
public sealed interface Replacement extends Effect permits ElementEffect, ValueEffect {
    /** Null if it did not exist, like {@link #after}. */
    @Nullable
    JsonNode before();

    @Nullable
    JsonNode after();

    /** @param entries gives the other entries of the root, among which an element's label may be */
    static Replacement of(
            String root,
            @Nullable String key,
            @Nullable JsonNode before,
            @Nullable JsonNode after,
            Function<String, @Nullable Content> entries) {
        if (key == null || Elements.elementOf(root, after != null ? after : before) == null) {
            return new ValueEffect(root, key, before, after);
        }
        return ElementEffect.of(key, before, after, id -> {
            Content entry = entries.apply(id);
            return entry == null ? null : Elements.elementOf(root, entry.toJson());
        });
    }
}
