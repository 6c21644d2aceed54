package io.elysion.realtime.projection.elysion.drawing;

import io.elysion.realtime.projection.describe.ValueEffect;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Works out from two values of an element what was done to it. */
final class Verbs {
    private static final Set<String> TEXT_FIELDS = Set.of("text", "originalText", "name");

    /** Excalidraw keeps these up by itself, and none of them shows. */
    private static final Set<String> UNSEEN = Set.of(
            "version",
            "versionNonce",
            "updated",
            "seed",
            "isDeleted",
            "boundElements",
            "boundElementIds",
            "lastCommittedPoint",
            "pressures",
            "simulatePressure",
            "baseline",
            "lineHeight",
            "autoResize",
            "status",
            "startIsSpecial",
            "endIsSpecial");

    private Verbs() {}

    /** Empty if nobody could see a difference. */
    static Set<Verb> between(@Nullable JsonNode before, @Nullable JsonNode after) {
        if (after == null || !Elements.isShown(after)) {
            return before != null && Elements.isShown(before) ? Set.of(Verb.DELETED) : Set.of();
        }
        if (before == null || !Elements.isShown(before)) {
            return Set.of(before != null && Elements.wasDeleted(before) ? Verb.BROUGHT_BACK : Verb.ADDED);
        }
        Set<Verb> verbs = EnumSet.noneOf(Verb.class);
        boolean hasOtherFields = false;
        for (String field : ValueEffect.changedFields(before, after)) {
            if (UNSEEN.contains(field)) {
                continue;
            }
            Optional<Verb> verb = verbOf(field, before, after);
            // Excalidraw fills in the fields that an older element lacks when it first writes that element.
            if (TEXT_FIELDS.contains(field) || (before.has(field) && after.has(field))) {
                verb.ifPresent(verbs::add);
            } else {
                hasOtherFields |= verb.isPresent() && (before.hasNonNull(field) || after.hasNonNull(field));
            }
        }
        List.copyOf(verbs).forEach(verb -> verbs.removeAll(verb.sideEffects()));
        return verbs.isEmpty() && hasOtherFields ? Set.of(Verb.CHANGED) : verbs;
    }

    private static Optional<Verb> verbOf(String field, JsonNode before, JsonNode after) {
        if (TEXT_FIELDS.contains(field)) {
            return Optional.of(Verb.REWORDED)
                    .filter(verb -> !Elements.text(before).equals(Elements.text(after)));
        }
        JsonNode old = before.path(field);
        JsonNode now = after.path(field);
        return switch (field) {
            case "startBinding", "endBinding" ->
                Optional.of(now.isObject() ? Verb.CONNECTED : Verb.DISCONNECTED)
                        .filter(verb -> !old.path("elementId").equals(now.path("elementId")));
            case "index" ->
                Optional.of(Elements.string(old).compareTo(Elements.string(now)) < 0 ? Verb.RAISED : Verb.LOWERED)
                        .filter(verb -> old.isString() && now.isString());
            case "groupIds" -> Optional.of(now.size() < old.size() ? Verb.UNGROUPED : Verb.GROUPED);
            case "locked" -> Optional.of(now.asBoolean(false) ? Verb.LOCKED : Verb.UNLOCKED);
            case "frameId" -> Optional.of(now.isString() ? Verb.FRAMED : Verb.UNFRAMED);
            default -> Verb.ofField(field).or(() -> Optional.of(Verb.CHANGED));
        };
    }
}
