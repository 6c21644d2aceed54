package io.elysion.realtime.command.codesync;

import io.elysion.realtime.shared.codesync.SupabaseException;
import io.elysion.realtime.shared.codesync.Uuids;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** A verified user, as the others in a room see them. */
record Person(String id, String name) {
    private static final int MAX_NAME_CHARS = 80;
    private static final int MAX_SELECTION_CHARS = 16_384;

    /** Reads the user object of Supabase Auth. */
    static Person of(JsonNode user) {
        if (!user.path("id").isString()) {
            throw new SupabaseException("Supabase answered without a user");
        }
        String name = Stream.of("full_name", "name")
                .map(user.path("user_metadata")::path)
                .filter(value -> !value.isMissingNode() && !value.isNull())
                .findFirst()
                .map(value -> value.isString() ? value.stringValue() : value.toString())
                .orElse("Collaborator");
        return new Person(user.path("id").stringValue(), shortened(name));
    }

    private static String shortened(String name) {
        if (name.length() <= MAX_NAME_CHARS) {
            return name;
        }
        return name.substring(
                0, Character.isHighSurrogate(name.charAt(MAX_NAME_CHARS - 1)) ? MAX_NAME_CHARS - 1 : MAX_NAME_CHARS);
    }

    /** Keeps an awareness state's active file and selection, and replaces its user with the verified one. */
    String present(String state) {
        JsonNode claimed = JsonMapper.shared().readTree(state);
        JsonNode file = claimed.path("activeFileId");
        JsonNode selection = claimed.path("selection");
        ObjectNode shown = JsonMapper.shared().createObjectNode();
        shown.putObject("user")
                .put("id", id)
                .put("name", name)
                .put("color", "hsl(" + id.chars().sum() % 360 + " 72% 55%)");
        shown.set(
                "activeFileId",
                file.isString() && Uuids.canonical(file.stringValue()).isPresent() ? file : shown.nullNode());
        shown.set(
                "selection",
                selection.isMissingNode() || selection.toString().length() > MAX_SELECTION_CHARS
                        ? shown.nullNode()
                        : selection);
        return shown.toString();
    }
}
