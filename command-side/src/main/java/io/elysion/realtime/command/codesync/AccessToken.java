package io.elysion.realtime.command.codesync;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jwt.SignedJWT;
import java.text.ParseException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;

/** A user's Supabase token, not yet verified. It is not a record, whose {@code toString} would print the token. */
final class AccessToken {
    private static final String PREFIX = "supabase.jwt.";
    private static final Pattern BEARER = Pattern.compile("[A-Za-z0-9._~+/-]+=*");
    private static final Duration MIN_SOCKET_AGE = Duration.ofSeconds(1);
    private static final Duration MAX_SOCKET_AGE = Duration.ofMinutes(15);

    private final String value;
    private final Instant expiry;

    private AccessToken(String value) {
        this.value = value;
        this.expiry = expiryOf(value);
    }

    static Optional<AccessToken> among(List<String> subprotocols) {
        return subprotocols.stream()
                .filter(offered -> offered.startsWith(PREFIX))
                .findFirst()
                .map(offered -> new AccessToken(offered.substring(PREFIX.length())));
    }

    private static Instant expiryOf(String token) {
        try {
            return Optional.ofNullable(SignedJWT.parse(token).getJWTClaimsSet().getExpirationTime())
                    .map(Date::toInstant)
                    .orElse(Instant.MAX);
        } catch (ParseException | RuntimeException e) {
            // Nimbus throws unchecked exceptions too. Supabase then refuses the token.
            return Instant.MAX;
        }
    }

    String value() {
        return value;
    }

    /** A hash that identifies the token without revealing it. */
    UUID fingerprint() {
        return UUID.nameUUIDFromBytes(value.getBytes(UTF_8));
    }

    boolean fitsInHeader() {
        return BEARER.matcher(value).matches();
    }

    boolean hasExpired(Instant now) {
        return !now.isBefore(expiry);
    }

    /** How long a socket may stay open before the browser must reconnect with a valid token. */
    Duration maxSocketAge(Instant now) {
        return expiry.isAfter(now.plus(MAX_SOCKET_AGE))
                ? MAX_SOCKET_AGE
                : Collections.max(List.of(MIN_SOCKET_AGE, Duration.between(now, expiry)));
    }
}
