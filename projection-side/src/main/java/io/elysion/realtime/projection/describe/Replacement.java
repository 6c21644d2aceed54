package io.elysion.realtime.projection.describe;

import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** An effect in which a whole value gave way to another. */
public interface Replacement extends Effect {
    /** Null if it did not exist, like {@link #after}. */
    @Nullable
    JsonNode before();

    @Nullable
    JsonNode after();
}
