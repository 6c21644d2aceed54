package io.elysion.realtime.projection.store;

import io.elysion.realtime.shared.port.StoreUnavailableException;

/** A call to a store failed, and may work later. The message is shown to operators, so it holds no secret. */
public final class StoreException extends StoreUnavailableException {

    public StoreException(String message) {
        super(message, null);
    }

    public StoreException(String message, Throwable cause) {
        super(message, cause);
    }
}
