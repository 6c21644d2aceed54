package io.elysion.realtime.ops.doctor;

import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;

/** Reads from one store with the node's credentials. */
public interface StoreCheck {
    /** A name that every store accepts, and that no board has. */
    String NO_BOARD = new UUID(0, 0).toString();

    /** Returns the store's identity, if it answered. */
    Optional<String> examine(ClockCheck clock, Consumer<Finding> report);
}
