package io.elysion.realtime.projection.store;

import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.board.Namespace;
import io.elysion.realtime.shared.port.StoreException;
import java.util.LinkedHashMap;
import java.util.Map;

/** The storage of each namespace that this node serves. */
public record Storages(Map<Namespace, Storage> byNamespace) {

    public Storage of(BoardId board) {
        Storage storage = byNamespace.get(board.namespace());
        if (storage == null) {
            throw noneFor(board.namespace());
        }
        return storage;
    }

    public static StoreException noneFor(Namespace namespace) {
        return new StoreException("No store is configured for /" + namespace.label());
    }

    public Map<Namespace, String> identities() {
        Map<Namespace, String> identities = new LinkedHashMap<>();
        byNamespace.forEach((namespace, storage) ->
                identities.put(namespace, storage.store().identity()));
        return identities;
    }
}
