package io.elysion.realtime.shared.crdt;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;

/**
 * Reads the places of stored structs from their anchors. It remembers them, which takes far more memory than the structs
 * do, so it serves one piece of work only.
 */
final class Places {
    private final Pages pages;
    private final Map<Long, Place> byAnchor = new HashMap<>();

    Places(Pages pages) {
        this.pages = pages;
    }

    /** The struct must not be garbage. */
    Place of(Stored struct) {
        Place place = byAnchor.get(struct.anchor());
        if (place == null) {
            Stored anchor = struct.anchor() == struct.address() ? struct : pages.at(struct.anchor());
            Header header = anchor.header();
            Id id = new Id(anchor.client(), anchor.clock());
            place = header.root() != null
                    ? new Place(header.root(), header.key(), id)
                    : of(pages.at(struct.owner())).inside(requireNonNull(header.parent()), header.key(), id);
            byAnchor.put(struct.anchor(), place);
        }
        return place;
    }
}
