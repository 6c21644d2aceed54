package io.elysion.realtime.ops.doctor;

import io.elysion.realtime.ops.logging.Redaction;

/** @param message what was found and, unless that is fine, what to change */
public record Finding(Check check, Status status, String message) {

    public enum Status {
        OK,
        /** Another finding stands in the way of this check. */
        SKIPPED,
        /** Nodes work, but something is at risk. */
        WARNING,
        FAILED,
        UNREACHABLE
    }

    public Finding {
        // Messages quote libraries and servers.
        message = Redaction.apply(message).replaceAll("\\s+", " ");
    }
}
