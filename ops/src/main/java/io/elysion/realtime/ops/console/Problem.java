package io.elysion.realtime.ops.console;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Why a board needs attention, the most urgent first. */
enum Problem {
    FAILING,
    /** A node that had the board open is silent. */
    NODE_SILENT,
    /** A node serves the board without its log. */
    DEGRADED,
    PARKED,
    LATE,
    NEARLY_FULL;

    @JsonValue
    String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
