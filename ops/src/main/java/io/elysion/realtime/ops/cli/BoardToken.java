package io.elysion.realtime.ops.cli;

import com.nimbusds.jwt.JWTClaimsSet;
import io.elysion.realtime.command.token.BoardTokens;
import io.elysion.realtime.ops.settings.Secret;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.UUID;

/** A client's token, as Elysion's BFF issues it. */
record BoardToken(String board, String user, Access role, Duration lifetime, boolean singleUse) {

    enum Access {
        OWNER,
        EDITOR,
        VIEWER;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    String sign(Secret secret) {
        JWTClaimsSet.Builder claims = new JWTClaimsSet.Builder()
                .subject(user)
                .claim("boardId", board)
                .claim("role", role.toString())
                .jwtID(singleUse ? UUID.randomUUID().toString() : null);
        return BoardTokens.signedWith(secret.value()).sign(claims, Instant.now(), lifetime);
    }
}
