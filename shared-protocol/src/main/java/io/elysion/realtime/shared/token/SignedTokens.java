package io.elysion.realtime.shared.token;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jose.crypto.MACVerifier;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.JWTParser;
import com.nimbusds.jwt.SignedJWT;
import java.text.ParseException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Signs and checks the HS256 tokens of one issuer for one audience. Nimbus parses them and checks the signature. The
 * claims are checked here, because Nimbus's claims verifier does not tell the faults apart and accepts {@code "exp": null}.
 */
public final class SignedTokens {
    /** How far the clock of another service may differ from ours. */
    public static final Duration CLOCK_TOLERANCE = Duration.ofSeconds(5);

    private static final JWSHeader HEADER =
            new JWSHeader.Builder(JWSAlgorithm.HS256).type(JOSEObjectType.JWT).build();

    private final MACSigner signer;
    private final MACVerifier verifier;
    private final String issuer;
    private final String audience;

    public SignedTokens(String secret, String issuer, String audience) {
        try {
            this.signer = new MACSigner(secret.getBytes(UTF_8));
            this.verifier = new MACVerifier(secret.getBytes(UTF_8));
        } catch (JOSEException e) {
            throw new IllegalArgumentException("A secret needs at least 32 bytes", e);
        }
        this.issuer = issuer;
        this.audience = audience;
    }

    /** Adds the issuer, the audience and the two times to the claims. */
    public String sign(JWTClaimsSet.Builder claims, Instant now, Duration lifetime) {
        SignedJWT token = new SignedJWT(
                HEADER,
                claims.issuer(issuer)
                        .audience(audience)
                        .claim("iat", now.getEpochSecond())
                        .claim("exp", now.plus(lifetime).getEpochSecond())
                        .build());
        try {
            token.sign(signer);
        } catch (JOSEException e) {
            throw new IllegalStateException("This JVM cannot sign with HS256", e);
        }
        return token.serialize();
    }

    /** Returns claims that have an expiration time. */
    public JWTClaimsSet verify(@Nullable String token, Instant now) throws InvalidTokenException {
        require(token != null && !token.isEmpty(), TokenFault.MISSING);
        JWTClaimsSet claims = signedClaimsOf(requireNonNull(token));
        require(
                claims.getIssuer() != null && !claims.getAudience().isEmpty() && claims.getExpirationTime() != null,
                TokenFault.MISSING_CLAIM);
        require(issuer.equals(claims.getIssuer()), TokenFault.WRONG_ISSUER);
        require(claims.getAudience().contains(audience), TokenFault.WRONG_AUDIENCE);
        require(claims.getExpirationTime().toInstant().isAfter(now.minus(CLOCK_TOLERANCE)), TokenFault.EXPIRED);
        require(
                claims.getNotBeforeTime() == null
                        || !claims.getNotBeforeTime().toInstant().isAfter(now.plus(CLOCK_TOLERANCE)),
                TokenFault.INVALID);
        return claims;
    }

    private JWTClaimsSet signedClaimsOf(String token) throws InvalidTokenException {
        try {
            if (!(JWTParser.parse(token) instanceof SignedJWT jwt)
                    || !JWSAlgorithm.HS256.equals(jwt.getHeader().getAlgorithm())) {
                throw new InvalidTokenException(TokenFault.WRONG_ALGORITHM);
            }
            require(jwt.verify(verifier), TokenFault.INVALID_SIGNATURE);
            Map<String, Object> payload = jwt.getPayload().toJSONObject();
            require(payload != null, TokenFault.MALFORMED);
            Map<String, Object> claims = new HashMap<>(payload);
            // Elysion takes an id that is no string for none. Nimbus would refuse the token, or make a number a
            // subject.
            Stream.of("jti", "sub")
                    .forEach(name ->
                            claims.computeIfPresent(name, (key, value) -> value instanceof String ? value : null));
            return JWTClaimsSet.parse(claims);
        } catch (ParseException | JOSEException | RuntimeException e) {
            // Nimbus throws unchecked exceptions too, for example for a header that is the JSON null.
            throw new InvalidTokenException(TokenFault.MALFORMED);
        }
    }

    public static void require(boolean condition, TokenFault otherwise) throws InvalidTokenException {
        if (!condition) {
            throw new InvalidTokenException(otherwise);
        }
    }
}
