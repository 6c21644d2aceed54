package io.elysion.realtime.projection.elysion.drawing;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** What a person can do to an element, and the fields in which Excalidraw records it. A summary follows this order. */
enum Verb {
    DELETED("deleted %s"),
    ADDED("added %s"),
    BROUGHT_BACK("brought back %s"),
    REWORDED("changed the text of %s"),
    CONNECTED("connected %s"),
    DISCONNECTED("disconnected %s"),
    MOVED("moved %s", "x", "y"),
    RESIZED("resized %s", "width", "height"),
    RESHAPED("reshaped %s", "points", "fixedSegments"),
    ROTATED("rotated %s", "angle"),
    FLIPPED("flipped %s", "scale"),
    CROPPED("cropped %s", "crop"),
    COLOUR("changed the colour of %s", "strokeColor"),
    BACKGROUND("changed the background of %s", "backgroundColor", "fillStyle"),
    STROKE("changed the stroke of %s", "strokeWidth", "strokeStyle", "roughness"),
    EDGES("changed the edges of %s", "roundness", "strokeSharpness", "elbowed"),
    ARROWHEADS("changed the arrowheads of %s", "startArrowhead", "endArrowhead"),
    OPACITY("changed the opacity of %s", "opacity"),
    FONT("changed the font of %s", "fontFamily"),
    FONT_SIZE("changed the font size of %s", "fontSize"),
    ALIGNED("aligned %s", "textAlign", "verticalAlign"),
    LINK("changed the link of %s", "link"),
    GROUPED("grouped %s"),
    UNGROUPED("ungrouped %s"),
    LOCKED("locked %s"),
    UNLOCKED("unlocked %s"),
    RAISED("brought %s forward"),
    LOWERED("sent %s backward"),
    FRAMED("moved %s into a frame"),
    UNFRAMED("moved %s out of a frame"),
    CHANGED("changed %s");

    static final Set<Verb> GEOMETRY = Set.of(MOVED, RESIZED, RESHAPED, ROTATED);
    static final Set<Verb> EXISTENCE = Set.of(DELETED, ADDED, BROUGHT_BACK);

    private static final Map<String, Verb> BY_FIELD = Arrays.stream(values())
            .flatMap(verb -> verb.fields.stream().map(field -> Map.entry(field, verb)))
            .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));

    private final String template;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable
    private final List<String> fields;

    Verb(String template, String... fields) {
        this.template = template;
        this.fields = List.of(fields);
    }

    static Optional<Verb> ofField(String field) {
        return Optional.ofNullable(BY_FIELD.get(field));
    }

    List<String> fields() {
        return fields;
    }

    String appliedTo(String object) {
        return template.replace("%s", object);
    }

    /** Whether the arrows that end at the element have to follow. */
    boolean changesOutline() {
        return GEOMETRY.contains(this)
                || EXISTENCE.contains(this)
                || sideEffects().contains(RESIZED);
    }

    /** The verbs whose fields Excalidraw changes by itself when a person does this. */
    Set<Verb> sideEffects() {
        return switch (this) {
            case REWORDED, FONT, FONT_SIZE, ALIGNED, CROPPED, FLIPPED -> Set.of(MOVED, RESIZED);
            case CONNECTED -> Set.of(MOVED, RESIZED, RESHAPED, DISCONNECTED);
            case DISCONNECTED -> Set.of(MOVED, RESIZED, RESHAPED);
            case RESHAPED -> Set.of(MOVED, RESIZED);
            case RESIZED, ROTATED -> Set.of(MOVED);
            case GROUPED, FRAMED -> Set.of(RAISED, LOWERED);
            default -> Set.of();
        };
    }
}
