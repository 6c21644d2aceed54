package io.elysion.realtime.projection.elysion.drawing;

import io.elysion.realtime.projection.describe.Effect;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Tells what a person did to elements from what Excalidraw did for them. A label follows its shape, a shape grows with
 * its label, and an arrow follows the shapes that it joins.
 */
final class ElementActions {
    private final Map<String, ElementEffect> byId = new HashMap<>();
    private final Set<String> relabelled = new HashSet<>();
    private final boolean isResizing;

    private ElementActions(List<ElementEffect> effects) {
        for (ElementEffect effect : effects) {
            byId.put(effect.key(), effect);
            if (!Verb.GEOMETRY.containsAll(effect.verbs())) {
                effect.values().map(Elements::containerOf).forEach(relabelled::add);
            }
        }
        isResizing = effects.stream().anyMatch(effect -> isOwn(Verb.RESIZED, effect));
    }

    /** Takes the effects of one edit, and passes over those that concern no element. */
    static List<ElementAction> in(List<Effect> effects) {
        List<ElementEffect> visible = effects.stream()
                .filter(ElementEffect.class::isInstance)
                .map(ElementEffect.class::cast)
                .filter(effect -> !effect.verbs().isEmpty())
                .toList();
        ElementActions edit = new ElementActions(visible);
        List<ElementAction> all = visible.stream()
                .flatMap(effect -> effect.verbs().stream()
                        .filter(verb -> !isLabelLayout(verb, effect))
                        .map(verb -> new ElementAction(verb, effect)))
                .toList();
        List<ElementAction> own = all.stream()
                .filter(action -> edit.isOwn(action.verb(), action.effect()))
                .map(action -> new ElementAction(edit.asMeant(action.verb()), action.effect()))
                .toList();
        // Elements that are bound to each other in a circle would all pass for followers.
        return own.isEmpty() ? all : own;
    }

    /** Nobody can move or resize a label by itself. */
    private static boolean isLabelLayout(Verb verb, ElementEffect effect) {
        return Verb.GEOMETRY.contains(verb) && effect.shape().isLabel();
    }

    /** Resizing a selection also changes the points of its lines and the font of its texts. */
    private Verb asMeant(Verb verb) {
        return isResizing && (verb == Verb.RESHAPED || verb == Verb.FONT_SIZE) ? Verb.RESIZED : verb;
    }

    private boolean isOwn(Verb verb, ElementEffect effect) {
        return effect.verbs().contains(verb)
                && !isLabelLayout(verb, effect)
                && !followsContainer(verb, effect)
                && !followsEnds(verb, effect)
                && !(verb == Verb.RESIZED && relabelled.contains(effect.key()));
    }

    private boolean followsContainer(Verb verb, ElementEffect label) {
        return verbsOf(label.values().map(Elements::containerOf))
                .anyMatch(ofContainer ->
                        ofContainer.contains(verb) || !Collections.disjoint(ofContainer, Verb.EXISTENCE));
    }

    private boolean followsEnds(Verb verb, ElementEffect arrow) {
        return (verb == Verb.RESHAPED || verb == Verb.CONNECTED || verb == Verb.DISCONNECTED)
                && verbsOf(arrow.values().flatMap(value -> Stream.of(Elements.startOf(value), Elements.endOf(value))))
                        .flatMap(Set::stream)
                        .anyMatch(Verb::changesOutline);
    }

    private Stream<Set<Verb>> verbsOf(Stream<String> ids) {
        return ids.flatMap(id -> Stream.ofNullable(byId.get(id))).map(ElementEffect::verbs);
    }
}
