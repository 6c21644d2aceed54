package io.elysion.realtime.projection.store;

import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.board.Namespace;
import io.elysion.realtime.shared.port.StoreException;
import java.util.EnumMap;
import java.util.Map;

/** The storage of each namespace that this node serves. */
public record Storages(Map<Namespace, Storage> byNamespace) {

    public Storage of(BoardId board) {
        Storage storage = byNamespace.get(board.namespace());
        if (storage == null) {
            throw new StoreException(
                    "No store is configured for /" + board.namespace().label());
        }
        return storage;
    }

    public Map<Namespace, String> identities() {
        Map<Namespace, String> identities = new EnumMap<>(Namespace.class);
        byNamespace.forEach((namespace, storage) ->
                identities.put(namespace, storage.store().identity()));
        return identities;
    }
}
