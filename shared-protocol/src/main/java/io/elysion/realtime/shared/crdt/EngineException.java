package io.elysion.realtime.shared.crdt;

import org.jspecify.annotations.Nullable;

/** The engine failed, perhaps halfway. The replica is unusable: close it and build another. */
public final class EngineException extends RuntimeException {

    public EngineException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
