package io.elysion.realtime.projection.describe;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A text, a list or a nested type was edited in place.
 *
 * @param rootName what people call the root
 * @param path from the root down, without the steps through lists
 * @param typed the start of the new characters
 * @param inserted how many items and entries were written, apart from characters; {@code removed} is how many went
 */
record ListEffect(
        String rootName, List<String> path, String typed, long typedLength, long erased, long inserted, long removed)
        implements Effect {
    private static final int MAX_TYPED = 1000;

    ListEffect plus(ListEffect more) {
        return new ListEffect(
                rootName,
                path,
                Words.start(typed + more.typed, MAX_TYPED),
                typedLength + more.typedLength,
                erased + more.erased,
                inserted + more.inserted,
                removed + more.removed);
    }

    @Override
    public Action action() {
        if (typedLength > 0) {
            return Action.TYPED;
        }
        if (inserted > 0) {
            return removed > 0 ? Action.CHANGED : Action.ADDED;
        }
        if (erased > 0) {
            return Action.ERASED;
        }
        return removed > 0 ? Action.DELETED : Action.FORMATTED;
    }

    @Override
    public String root() {
        return path.getFirst();
    }

    @Override
    public @Nullable String key() {
        return path.size() > 1 ? path.get(1) : null;
    }

    @Override
    public boolean concerns(String name) {
        return path.contains(name) || Effect.super.concerns(name);
    }

    @Override
    public String words() {
        String place = Words.place(rootName, key() == null ? null : String.join(".", path.subList(1, path.size())));
        return switch (action()) {
            case TYPED ->
                "typed " + Words.quote(typed) + (erased > 0 ? " and erased " + Words.count(erased, "character") : "")
                        + " in " + place;
            case ERASED -> "erased " + Words.count(erased, "character") + " in " + place;
            case ADDED -> "added " + Words.count(inserted, "item") + " to " + place;
            case DELETED -> "deleted " + Words.count(removed, "item") + " from " + place;
            case CHANGED -> "replaced " + Words.count(removed, "item") + " with " + inserted + " in " + place;
            default -> "formatted text in " + place;
        };
    }

    @Override
    public Stream<String> texts() {
        return Stream.of(typed);
    }

    @Override
    public Optional<Effect> continuedBy(Effect next) {
        return next instanceof ListEffect later
                        && path.equals(later.path)
                        && (action() == later.action() || (isTyping() && later.isTyping()))
                ? Optional.of(plus(later))
                : Optional.empty();
    }

    private boolean isTyping() {
        return typedLength + erased > 0;
    }
}
