package io.elysion.realtime.shared.token;

import java.util.Locale;

/** Why a token was refused. */
public enum TokenFault {
    MISSING,
    MALFORMED,
    WRONG_ALGORITHM,
    INVALID_SIGNATURE,
    WRONG_ISSUER,
    WRONG_AUDIENCE,
    EXPIRED,
    MISSING_CLAIM,
    /** Not valid yet, or valid for too long. */
    INVALID,
    REPLAYED;

    /** The {@code reason} in the log. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
