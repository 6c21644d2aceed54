package io.elysion.realtime.shared.log;

import java.time.Instant;

/**
 * An edit at its place in the log.
 *
 * <pre>
 * id  NUMBER-0
 * v 1   append ID   prev ID   at MILLISECONDS   kind edit   user SUB   request ID   update BYTES
 * </pre>
 *
 * @param previous the append id of the entry before it
 */
public record Entry(Position position, String previous, Instant at, Edit edit) {

    public Position before() {
        return new Position(position.number() - 1, previous);
    }
}
