package io.elysion.realtime.shared.port;

/** Why something that an operator asked for was not done, in a sentence for them. */
public final class RefusedException extends RuntimeException {
    public RefusedException(String message) {
        super(message, null, false, false);
    }
}
