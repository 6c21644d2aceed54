package io.elysion.realtime.shared.crdt;

import io.elysion.realtime.shared.crdt.content.Content;
import io.elysion.realtime.shared.crdt.content.Json;
import java.util.List;

/** A decoded struct of a {@link Branch}. */
record Item(Id id, int length, Item.Payload payload) {

    sealed interface Payload {}

    record Tombstone() implements Payload {}

    record Letters(String text) implements Payload {}

    /** Starts or ends a format. */
    record Mark(String key, Json value) implements Payload {}

    /** One value, binary, embed or subdocument for each clock. */
    record Leaves(List<Content> contents) implements Payload {}

    record Nested(Branch branch) implements Payload {}

    /** Whether it takes up positions in its list. */
    boolean isCounted() {
        return !(payload instanceof Tombstone || payload instanceof Mark);
    }
}
