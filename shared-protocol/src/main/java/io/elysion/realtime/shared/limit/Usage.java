package io.elysion.realtime.shared.limit;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** How much of one of its limits a document takes. */
public record Usage(Of limit, long usedBytes, long maxBytes) {
    /** The limits at which a document refuses edits. */
    public enum Of {
        DOCUMENT_SIZE,
        BOARD_MEMORY,
        UNSAVED_LOG;

        @JsonValue
        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** From 90% on, operators are warned. */
    public static long nearAt(long maxBytes) {
        return maxBytes - maxBytes / 10;
    }

    public boolean reachesWarning() {
        return usedBytes >= nearAt(maxBytes);
    }
}
