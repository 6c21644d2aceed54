package io.elysion.realtime.command.elysion;

import com.nimbusds.jwt.JWTClaimsSet;
import io.elysion.realtime.shared.token.InvalidTokenException;
import io.elysion.realtime.shared.token.SignedTokens;
import io.elysion.realtime.shared.token.TokenFault;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/** Checks the token on a call from the business backend. */
public final class BackendTokens {
    private static final Duration MAX_LIFETIME = Duration.ofSeconds(60);

    private final SignedTokens tokens;
    private final InstantSource clock;

    public BackendTokens(String secret, InstantSource clock) {
        this.tokens = new SignedTokens(secret, "elysion-business-backend", "elysion-realtime");
        this.clock = clock;
    }

    public void verify(@Nullable String token) throws InvalidTokenException {
        Instant now = clock.instant();
        JWTClaimsSet claims = tokens.verify(token, now);
        SignedTokens.require(claims.getIssueTime() != null, TokenFault.MISSING_CLAIM);
        Instant issued = claims.getIssueTime().toInstant();
        SignedTokens.require(!issued.isAfter(now.plus(SignedTokens.CLOCK_TOLERANCE)), TokenFault.INVALID);
        SignedTokens.require(
                !claims.getExpirationTime().toInstant().isAfter(issued.plus(MAX_LIFETIME)), TokenFault.INVALID);
    }
}
