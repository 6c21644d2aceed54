package io.elysion.realtime.shared.elysion;

import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What a restore and the operator's tools must agree on about Excalidraw's elements. */
public final class Element {
    public static final String ROOT = "elements";

    /** Every write changes these, whatever else it does. */
    public static final Set<String> STAMPS = Set.of("version", "versionNonce", "updated");

    private Element() {}

    public static boolean isDeleted(JsonNode element) {
        return element.path("isDeleted").asBoolean(false);
    }

    public static ObjectNode unstamped(ObjectNode element) {
        return element.deepCopy().remove(STAMPS);
    }
}
