package io.elysion.realtime.shared.log;

import java.util.Map;
import java.util.Set;

/**
 * What the log remembers of a board's Yjs client ids after their entries are trimmed.
 *
 * @param authors the user who first wrote under each id
 * @param retired the ids of earlier generations
 */
public record ClientIds(Map<Long, String> authors, Set<Long> retired) {
    public static final ClientIds UNKNOWN = new ClientIds(Map.of(), Set.of());
}
