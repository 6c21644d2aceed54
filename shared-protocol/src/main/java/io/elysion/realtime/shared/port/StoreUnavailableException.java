package io.elysion.realtime.shared.port;

import org.jspecify.annotations.Nullable;

/** A call to a store failed, and may work later. The message is shown to operators, so it holds no secret. */
public abstract class StoreUnavailableException extends RuntimeException {
    protected StoreUnavailableException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
