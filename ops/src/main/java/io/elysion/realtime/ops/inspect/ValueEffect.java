package io.elysion.realtime.ops.inspect;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Something that is no element of a drawing went from one value to another. */
record ValueEffect(
        String root,
        @Nullable String key,
        @Nullable JsonNode before,
        @Nullable JsonNode after) implements Replacement {
    private static final int FIELDS_IN_WORDS = 3;

    static List<String> changedFields(JsonNode before, JsonNode after) {
        return Stream.concat(after.propertyNames().stream(), before.propertyNames().stream())
                .distinct()
                .filter(name -> !before.path(name).equals(after.path(name)))
                .toList();
    }

    @Override
    public Action action() {
        if (before == null) {
            return Action.ADDED;
        }
        return after == null ? Action.DELETED : Action.CHANGED;
    }

    @Override
    public String words() {
        String start = action().label() + " " + Words.place(root, key);
        if (after == null) {
            return start;
        }
        return start + (before == null ? " = " + Words.value(after) : details(before, after));
    }

    /** Beside its elements, Elysion's canvas keeps these in a board. Their values mean nothing to a person. */
    @Override
    public String plainWords() {
        if (root.equals("files") && before == null && after != null && after.has("mimeType")) {
            return "uploaded an image";
        }
        String setting = switch (root + "." + key) {
            case "meta.grid", "session.timer", "session.agenda", "session.presenter", "session.voting" -> key;
            case "session.summon" -> "call to gather";
            default -> null;
        };
        return setting == null ? words() : (after == null ? "cleared the " : "set the ") + setting;
    }

    private static String details(JsonNode before, JsonNode after) {
        if (!before.isObject() || !after.isObject()) {
            return before.equals(after) ? "" : ": " + Words.change(before, after);
        }
        List<String> fields = changedFields(before, after);
        String named = fields.stream()
                .limit(FIELDS_IN_WORDS)
                .map(name -> Words.cut(name) + " " + Words.change(before.path(name), after.path(name)))
                .collect(Collectors.joining(", "));
        return fields.isEmpty() ? "" : ": " + named + (fields.size() > FIELDS_IN_WORDS ? ", …" : "");
    }

    @Override
    public Stream<String> texts() {
        return Stream.concat(stringsIn(before), stringsIn(after));
    }

    private static Stream<String> stringsIn(@Nullable JsonNode value) {
        if (value == null) {
            return Stream.empty();
        }
        return value.isString()
                ? Stream.of(value.asString())
                : value.valueStream().flatMap(ValueEffect::stringsIn);
    }

    @Override
    public Optional<Effect> continuedBy(Effect next) {
        return next instanceof ValueEffect later
                        && root.equals(later.root)
                        && Objects.equals(key, later.key)
                        && action() == Action.CHANGED
                        && later.action() == Action.CHANGED
                ? Optional.of(new ValueEffect(root, key, before, later.after))
                : Optional.empty();
    }
}
