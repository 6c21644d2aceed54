package io.elysion.realtime.projection.elysion.drawing;

import io.elysion.realtime.projection.describe.Describer;
import io.elysion.realtime.projection.describe.Detail;
import io.elysion.realtime.projection.describe.Effect;
import io.elysion.realtime.projection.describe.Replacement;
import io.elysion.realtime.projection.describe.ValueEffect;
import io.elysion.realtime.shared.crdt.Replica;
import io.elysion.realtime.shared.crdt.content.Content;
import io.elysion.realtime.shared.elysion.Element;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Describes an Excalidraw drawing in the root {@code elements}, and the rest of a document as any other. */
public class DrawingDescriber extends Describer {
    static final String EXCALIDRAW = "excalidraw";

    @Override
    public Replacement replacement(
            String root,
            @Nullable String key,
            @Nullable JsonNode before,
            @Nullable JsonNode after,
            Function<String, @Nullable Content> entries) {
        if (key == null || Elements.elementOf(root, after != null ? after : before) == null) {
            return super.replacement(root, key, before, after, entries);
        }
        return ElementEffect.of(key, before, after, id -> {
            Content entry = entries.apply(id);
            return entry == null ? null : Elements.elementOf(root, entry.toJson());
        });
    }

    @Override
    public boolean hides(String root, @Nullable String key, @Nullable JsonNode before, @Nullable JsonNode after) {
        return Elements.lookAlike(root, before, after);
    }

    @Override
    public boolean isVisible(List<Effect> effects) {
        return !withoutElements(effects).isEmpty()
                || !ElementActions.in(effects).isEmpty();
    }

    @Override
    public List<Clause> clauses(List<Effect> effects, Detail detail, boolean isSummary) {
        Stream<ElementAction> actions = ElementActions.in(effects).stream();
        Stream<List<ElementAction>> groups = isSummary
                ? actions
                        .collect(Collectors.groupingBy(ElementAction::verb, TreeMap::new, Collectors.toList()))
                        .values()
                        .stream()
                : actions.map(List::of);
        return Stream.concat(
                        groups.map(alike -> new Clause(
                                alike.getFirst().verb() == Verb.DELETED, ElementAction.words(alike, detail))),
                        super.clauses(withoutElements(effects), detail, isSummary).stream())
                .toList();
    }

    /** Beside its elements, Elysion's canvas keeps these in a board. Their values mean nothing to a person. */
    @Override
    protected String wordsOf(Effect effect, Detail detail) {
        if (detail == Detail.EXACT || !(effect instanceof ValueEffect value)) {
            return effect.words();
        }
        JsonNode after = value.after();
        if (value.root().equals("files") && value.before() == null && after != null && after.has("mimeType")) {
            return "uploaded an image";
        }
        String setting = switch (value.root() + "." + value.key()) {
            case "meta.grid", "session.timer", "session.agenda", "session.presenter", "session.voting" -> value.key();
            case "session.summon" -> "call to gather";
            default -> null;
        };
        return setting == null ? value.words() : (after == null ? "cleared the " : "set the ") + setting;
    }

    @Override
    public Optional<List<Effect>> join(List<Effect> earlier, List<Effect> later) {
        return super.join(withoutElements(earlier), withoutElements(later))
                .flatMap(others -> Gestures.join(earlier, later)
                        .map(elements -> Stream.concat(elements.stream(), others.stream())
                                .toList()));
    }

    private static List<Effect> withoutElements(List<Effect> effects) {
        return effects.stream()
                .filter(effect -> !(effect instanceof ElementEffect))
                .toList();
    }

    @Override
    public ObjectNode view(String format, Replica document) {
        return format.equals(EXCALIDRAW) ? scene(document) : super.view(format, document);
    }

    /** Elements are in the order of their fractional index, back to front. Images are not part of a board's document. */
    private static ObjectNode scene(Replica board) {
        ObjectNode scene = JsonNodeFactory.instance
                .objectNode()
                .put("type", "excalidraw")
                .put("version", 2)
                .put("source", "elysion-realtime");
        ArrayNode elements = scene.putArray("elements");
        board.entries(Element.ROOT).values().stream()
                .map(Content::toJson)
                .filter(element -> Elements.elementOf(Element.ROOT, element) != null && !Element.isDeleted(element))
                .sorted(Comparator.comparing(element -> element.path("index").asString("")))
                .forEach(elements::add);
        scene.putObject("appState");
        scene.putObject("files");
        return scene;
    }
}
