package io.elysion.realtime.projection.describe;

import io.elysion.realtime.shared.crdt.Place;
import io.elysion.realtime.shared.crdt.Replica;
import io.elysion.realtime.shared.crdt.content.Content;
import io.elysion.realtime.shared.port.RefusedException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** How history describes the documents of one type. This class knows only Yjs; a subclass also knows an application. */
public class Describer {
    public static final String JSON = "json";

    /** One thing that was done, in words. */
    public record Clause(boolean isDeletion, String words) {}

    /** What people call a root. */
    public String nameOf(String root) {
        return root;
    }

    /** What people call the server that the type's relay extension takes edits from. */
    public String relayingServer() {
        return "another server";
    }

    /** Whether an effect is about the thing that an operator has named. */
    public boolean concerns(Effect effect, String name) {
        return effect.concerns(name);
    }

    /**
     * The key of the root map's entry that is described by its values before and after an edit at this place. Null if
     * the edit is described by what it typed and erased.
     */
    public @Nullable String entryAround(Place place) {
        return place.depth() == 0 ? place.key() : null;
    }

    /**
     * A value gave way to another. Null stands for no value, and for a null key the value is the whole root.
     *
     * @param entries gives the root's other entries
     */
    public Replacement replacement(
            String root,
            @Nullable String key,
            @Nullable JsonNode before,
            @Nullable JsonNode after,
            Function<String, @Nullable Content> entries) {
        return new ValueEffect(root, nameOf(root), key, before, after);
    }

    /** What a person did who made this replacement in one edit. */
    public List<Effect> effectsOf(Replacement replacement) {
        return List.of(replacement);
    }

    /** Whether a comparison of two states leaves this difference out. */
    public boolean hides(String root, @Nullable String key, @Nullable JsonNode before, @Nullable JsonNode after) {
        return false;
    }

    /** Whether anybody could see that an edit with these effects was made. */
    public boolean isVisible(List<Effect> effects) {
        return !effects.isEmpty();
    }

    /** @param isSummary whether things to which the same was done may share a clause */
    public List<Clause> clauses(List<Effect> effects, Detail detail, boolean isSummary) {
        return effects.stream()
                .map(effect -> new Clause(effect.action() == Effect.Action.DELETED, wordsOf(effect, detail)))
                .toList();
    }

    protected String wordsOf(Effect effect, Detail detail) {
        return effect.words();
    }

    /** The effects of two edits as those of one, if the later is more of the same, such as the next character typed. */
    public Optional<List<Effect>> join(List<Effect> earlier, List<Effect> later) {
        if (earlier.size() != later.size()) {
            return Optional.empty();
        }
        List<Effect> joined = IntStream.range(0, earlier.size())
                .mapToObj(i -> earlier.get(i).continuedBy(later.get(i)))
                .flatMap(Optional::stream)
                .toList();
        return joined.size() == earlier.size() ? Optional.of(joined) : Optional.empty();
    }

    /** The formats in which a parked document is exported. Each is also a file's extension. */
    public List<String> exportFormats() {
        return List.of(JSON);
    }

    /** @throws RefusedException if documents of this type have no such format */
    public ObjectNode view(String format, Replica document) {
        if (!format.equals(JSON)) {
            throw new RefusedException("This kind of board cannot be shown as " + format + ".");
        }
        ObjectNode roots = JsonNodeFactory.instance.objectNode();
        document.content().forEach((name, content) -> roots.set(name, content.toJson()));
        return roots;
    }
}
