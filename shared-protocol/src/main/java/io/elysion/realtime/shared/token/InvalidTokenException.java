package io.elysion.realtime.shared.token;

/** A token was refused. The exception holds no part of the token, so it is safe to log. */
public final class InvalidTokenException extends Exception {
    private final TokenFault fault;

    public InvalidTokenException(TokenFault fault) {
        super(fault.label(), null, false, false);
        this.fault = fault;
    }

    public TokenFault fault() {
        return fault;
    }
}
