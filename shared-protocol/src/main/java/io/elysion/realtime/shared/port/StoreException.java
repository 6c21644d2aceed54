package io.elysion.realtime.shared.port;

/** A call to a store failed, and may work later. The message is shown to operators, so it holds no secret. */
public class StoreException extends RuntimeException {

    public StoreException(String message) {
        super(message);
    }

    public StoreException(String message, Throwable cause) {
        super(message, cause);
    }
}
