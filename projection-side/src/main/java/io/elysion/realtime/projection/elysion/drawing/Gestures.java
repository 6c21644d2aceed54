package io.elysion.realtime.projection.elysion.drawing;

import static java.util.stream.Collectors.toSet;

import io.elysion.realtime.projection.describe.Effect;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Decides whether an edit of elements is more of the same, such as the next step of a drag. */
final class Gestures {
    /** A new element is drawn, or typed, right after it is added. */
    private static final Set<Verb> DRAWING = Set.of(Verb.RESIZED, Verb.RESHAPED, Verb.REWORDED);

    private record Step(String element, Verb verb) {}

    private Gestures() {}

    /** The effects of both on elements as one edit, if the later continues the earlier. */
    static Optional<List<Effect>> join(List<Effect> earlier, List<Effect> later) {
        Set<Step> steps = stepsOf(earlier);
        Set<Step> next = stepsOf(later);
        if (!elementsOf(steps).equals(elementsOf(next)) || !next.stream().allMatch(step -> continues(steps, step))) {
            return Optional.empty();
        }
        Map<String, ElementEffect> elements = new LinkedHashMap<>();
        for (List<Effect> effects : List.of(earlier, later)) {
            for (Effect effect : effects) {
                if (effect instanceof ElementEffect element) {
                    elements.merge(element.key(), element, ElementEffect::followedBy);
                }
            }
        }
        List<Effect> joined = new ArrayList<>(elements.values());

        // A drag that is back where it began would leave nothing to say.
        return stepsOf(joined).equals(steps) ? Optional.of(joined) : Optional.empty();
    }

    private static boolean continues(Set<Step> earlier, Step next) {
        return (earlier.contains(next) && !Verb.EXISTENCE.contains(next.verb()))
                || (earlier.contains(new Step(next.element(), Verb.ADDED)) && DRAWING.contains(next.verb()));
    }

    private static Set<Step> stepsOf(List<Effect> effects) {
        return ElementActions.in(effects).stream()
                .map(action -> new Step(action.effect().key(), gestureOf(action.verb())))
                .collect(toSet());
    }

    /** Dragging the end of an arrow is one gesture, whichever shapes it meets on the way. */
    private static Verb gestureOf(Verb verb) {
        return verb == Verb.CONNECTED || verb == Verb.DISCONNECTED ? Verb.RESHAPED : verb;
    }

    private static Set<String> elementsOf(Set<Step> steps) {
        return steps.stream().map(Step::element).collect(toSet());
    }
}
