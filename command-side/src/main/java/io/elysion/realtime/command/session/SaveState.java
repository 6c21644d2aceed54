package io.elysion.realtime.command.session;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Whether the store holds every edit that a client has sent or seen.
 *
 * @param version the store's, 0 before the first save
 */
public record SaveState(
        Status status, long version, @Nullable Instant savedAt) {

    public enum Status {
        SAVED,
        PENDING,
        /** The last save failed, or one of the client's own edits was turned down. */
        ERROR
    }

    public SaveState with(Status other) {
        return new SaveState(other, version, savedAt);
    }
}
