package io.elysion.realtime.shared.fleet;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a node says of itself with each heartbeat.
 *
 * @param boards in its memory, of which {@code degradedBoards} are served without their log
 * @param storeError why its last call to a store failed, until one works
 * @param storeIdleMs how long ago a store last answered it; null if none has yet
 */
public record NodeReport(
        String name,
        String role,
        Instant startedAt,
        int connections,
        double editsPerSecond,
        int boards,
        int degradedBoards,
        int boardsNearLimits,
        @Nullable String storeError,
        @Nullable Long storeIdleMs) {}
