package io.elysion.realtime.shared.elysion;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.KeyLengthException;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Date;

/** Signs the short-lived tokens by which the backend knows this service. */
final class ServiceTokens {
    private static final Duration LIFETIME = Duration.ofSeconds(60);

    private final MACSigner signer;
    private final InstantSource clock;

    ServiceTokens(String secret, InstantSource clock) {
        try {
            this.signer = new MACSigner(secret.getBytes(UTF_8));
        } catch (KeyLengthException e) {
            throw new IllegalArgumentException("The backend's secret needs at least 32 bytes", e);
        }
        this.clock = clock;
    }

    String next() {
        Instant now = clock.instant();
        SignedJWT token = new SignedJWT(
                new JWSHeader(JWSAlgorithm.HS256),
                new JWTClaimsSet.Builder()
                        .issuer("elysion-realtime")
                        .audience("elysion-backend-internal")
                        .issueTime(Date.from(now))
                        .expirationTime(Date.from(now.plus(LIFETIME)))
                        .build());
        try {
            token.sign(signer);
        } catch (JOSEException e) {
            throw new IllegalStateException("This JVM cannot sign with HS256", e);
        }
        return token.serialize();
    }
}
