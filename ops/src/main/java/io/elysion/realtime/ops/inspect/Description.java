package io.elysion.realtime.ops.inspect;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Says what the effects of one edit amount to. Deletions come first, since they are what people look for. */
public final class Description {
    private static final int CLAUSES_IN_SUMMARY = 3;

    private record Clause(boolean isDeletion, String words) {}

    private final List<ElementAction> actions;
    private final List<Effect> others;

    public Description(List<Effect> effects) {
        actions = ElementActions.in(effects);
        others = effects.stream()
                .filter(effect -> !(effect instanceof ElementEffect))
                .toList();
    }

    /** Whether nobody could see that anything happened. */
    boolean isEmpty() {
        return actions.isEmpty() && others.isEmpty();
    }

    List<ElementAction> actions() {
        return actions;
    }

    /** The effects that concern no element. */
    List<Effect> others() {
        return others;
    }

    /** One line for each thing that was done. */
    public List<String> lines(Detail detail) {
        return clauses(actions.stream().map(List::of), detail);
    }

    /** One short line. Elements to which the same was done are counted. */
    String summary(Detail detail) {
        List<String> clauses = clauses(
                actions.stream().collect(groupingBy(ElementAction::verb, TreeMap::new, toList())).values().stream(),
                detail);
        int rest = clauses.size() - CLAUSES_IN_SUMMARY;
        return clauses.stream().limit(CLAUSES_IN_SUMMARY).collect(joining("; "))
                + (rest > 0 ? "; and " + rest + " more" : "");
    }

    private List<String> clauses(Stream<List<ElementAction>> groups, Detail detail) {
        return Stream.concat(
                        groups.map(alike -> new Clause(
                                alike.getFirst().verb() == Verb.DELETED, ElementAction.words(alike, detail))),
                        others.stream()
                                .map(effect -> new Clause(
                                        effect.action() == Effect.Action.DELETED,
                                        detail == Detail.EXACT ? effect.words() : effect.plainWords())))
                .sorted(Comparator.comparing(clause -> !clause.isDeletion()))
                .map(Clause::words)
                .toList();
    }
}
