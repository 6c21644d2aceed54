package io.elysion.realtime.projection.elysion.drawing;

import io.elysion.realtime.shared.elysion.Element;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads Excalidraw's elements. Clients write them, so any field may be missing or of another type. */
final class Elements {
    private Elements() {}

    /** The value, if it is an element. */
    static @Nullable JsonNode elementOf(String root, @Nullable JsonNode value) {
        return root.equals(Element.ROOT) && value != null && value.path("type").isString() ? value : null;
    }

    /** Whether nobody could tell two values of an element apart: both are absent or deleted, or only stamps differ. */
    static boolean lookAlike(String root, @Nullable JsonNode one, @Nullable JsonNode other) {
        return root.equals(Element.ROOT) && Objects.equals(visible(one), visible(other));
    }

    private static @Nullable JsonNode visible(@Nullable JsonNode value) {
        if (value instanceof ObjectNode element) {
            return Element.isDeleted(element) ? null : Element.unstamped(element);
        }
        return value;
    }

    static boolean isShown(JsonNode element) {
        return !Element.isDeleted(element) && !isEmptyText(element);
    }

    /** Whether it is deleted and had something to show. */
    static boolean wasDeleted(JsonNode element) {
        return Element.isDeleted(element) && !isEmptyText(element);
    }

    /** The text tool adds its element before the first character is typed. */
    private static boolean isEmptyText(JsonNode element) {
        return string(element.path("type")).equals("text") && text(element).isEmpty();
    }

    /** What was typed into a text, or a frame's name. The field {@code text} also has the breaks of wrapped lines. */
    static String text(JsonNode element) {
        String typed = string(element.path("originalText"));
        return typed.isEmpty() ? string(element.path(element.has("text") ? "text" : "name")) : typed;
    }

    /** The id of the shape that this is the label of, or an empty string. */
    static String containerOf(JsonNode element) {
        return string(element.path("containerId"));
    }

    /** The id of the shape that an arrow starts at, or an empty string. */
    static String startOf(JsonNode arrow) {
        return string(arrow.path("startBinding").path("elementId"));
    }

    static String endOf(JsonNode arrow) {
        return string(arrow.path("endBinding").path("elementId"));
    }

    static String string(JsonNode value) {
        return value.isString() ? value.asString() : "";
    }

    static String point(JsonNode element) {
        return "(" + rounded(element, "x") + ", " + rounded(element, "y") + ")";
    }

    static String size(JsonNode element) {
        return rounded(element, "width") + "×" + rounded(element, "height");
    }

    private static long rounded(JsonNode element, String field) {
        return Math.round(element.path(field).asDouble(0));
    }
}
