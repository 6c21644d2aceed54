package io.elysion.realtime.ops.inspect;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Decides whether an edit is more of the same: the next step of a drag, or the next character of a text. */
final class Gestures {
    /** A new element is drawn, or typed, right after it is added. */
    private static final Set<Verb> DRAWING = Set.of(Verb.RESIZED, Verb.RESHAPED, Verb.REWORDED);

    private record Step(String element, Verb verb) {}

    private Gestures() {}

    /** The effects of both as one edit, if the later continues the earlier. */
    static Optional<List<Effect>> join(List<Effect> earlier, List<Effect> later) {
        Description before = new Description(earlier);
        Description next = new Description(later);
        Set<Step> steps = stepsOf(before);
        if (before.others().size() != next.others().size()
                || !elementsOf(before).equals(elementsOf(next))
                || !stepsOf(next).stream().allMatch(step -> continues(steps, step))) {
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
        for (int i = 0; i < before.others().size(); i++) {
            Optional<Effect> both =
                    before.others().get(i).continuedBy(next.others().get(i));
            if (both.isEmpty()) {
                return Optional.empty();
            }
            joined.add(both.get());
        }
        // A drag that is back where it began would leave nothing to say.
        return stepsOf(new Description(joined)).equals(steps) ? Optional.of(joined) : Optional.empty();
    }

    private static boolean continues(Set<Step> earlier, Step next) {
        return (earlier.contains(next) && !Verb.EXISTENCE.contains(next.verb()))
                || (earlier.contains(new Step(next.element(), Verb.ADDED)) && DRAWING.contains(next.verb()));
    }

    private static Set<Step> stepsOf(Description description) {
        return description.actions().stream()
                .map(action -> new Step(action.effect().key(), gestureOf(action.verb())))
                .collect(toSet());
    }

    /** Dragging the end of an arrow is one gesture, whichever shapes it meets on the way. */
    private static Verb gestureOf(Verb verb) {
        return verb == Verb.CONNECTED || verb == Verb.DISCONNECTED ? Verb.RESHAPED : verb;
    }

    private static Set<String> elementsOf(Description description) {
        return description.actions().stream()
                .map(action -> action.effect().key())
                .collect(toSet());
    }
}
