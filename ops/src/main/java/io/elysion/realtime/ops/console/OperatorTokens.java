package io.elysion.realtime.ops.console;

import com.nimbusds.jwt.JWTClaimsSet;
import io.elysion.realtime.ops.settings.Secret;
import io.elysion.realtime.shared.token.InvalidTokenException;
import io.elysion.realtime.shared.token.SignedTokens;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tokens for the console. They have an issuer and an audience of their own, so they open no board. */
public final class OperatorTokens {
    private final SignedTokens tokens;

    public OperatorTokens(Secret secret) {
        this.tokens = new SignedTokens(secret.value(), "elysion-ops", "elysion-ops");
    }

    public String issue(String operator, Duration lifetime) {
        return tokens.sign(new JWTClaimsSet.Builder().subject(operator), Instant.now(), lifetime);
    }

    /** The operator's name, if the token is valid. It ends at its expiry time, with no tolerance for another clock. */
    Optional<String> operatorOf(@Nullable String token) {
        Instant now = Instant.now();
        try {
            return Optional.of(tokens.verify(token, now))
                    .filter(claims -> claims.getExpirationTime().toInstant().isAfter(now))
                    .map(JWTClaimsSet::getSubject);
        } catch (InvalidTokenException e) {
            return Optional.empty();
        }
    }
}
