package io.elysion.realtime.shared.board;

import io.elysion.realtime.shared.crdt.Change;
import io.elysion.realtime.shared.crdt.Replica;
import io.elysion.realtime.shared.crdt.content.Value;

/**
 * The map entry in which a document names its generation, from its first rebuild on. Two generations share no history,
 * so merging them would double the content.
 */
public record GenerationKey(String root, String key) {
    /** The generation of a document that was never rebuilt. */
    public static final String FIRST = "";

    public String generationOf(Replica replica) {
        return replica.entry(root, key) instanceof Value value && value.toJson().isString()
                ? value.toJson().asString()
                : FIRST;
    }

    public boolean isWrittenBy(Change change) {
        return change.touches(place -> place.isEntry(root, key));
    }
}
