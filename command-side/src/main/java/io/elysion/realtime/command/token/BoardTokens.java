package io.elysion.realtime.command.token;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jwt.JWTClaimsSet;
import io.elysion.realtime.shared.limit.RareWarning;
import io.elysion.realtime.shared.redis.Redis;
import io.elysion.realtime.shared.token.InvalidTokenException;
import io.elysion.realtime.shared.token.SignedTokens;
import io.elysion.realtime.shared.token.TokenFault;
import io.lettuce.core.SetArgs;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Checks the tokens that open one board. A token with a {@code jti} claim works only once, across all nodes. */
public final class BoardTokens {
    private static final RareWarning unchecked = new RareWarning(LoggerFactory.getLogger(BoardTokens.class));
    private static final String SPENT = "elysion:wsjti:";

    private final SignedTokens tokens;
    private final Redis redis;
    private final InstantSource clock;

    public BoardTokens(String secret, Redis redis, InstantSource clock) {
        this.tokens = signedWith(secret);
        this.redis = redis;
        this.clock = clock;
    }

    public static SignedTokens signedWith(String secret) {
        return new SignedTokens(secret, "elysion-bff", "elysion-realtime");
    }

    /** Blocks until Redis answers or is given up. The caller must still check that the grant names the board that was asked for. */
    public Grant redeem(@Nullable String token) throws InvalidTokenException {
        Instant now = clock.instant();
        JWTClaimsSet claims = tokens.verify(token, now);
        Role role = Role.of(claims.getClaim("role"));
        if (role == null
                || !(claims.getClaim("sub") instanceof String user && !user.isEmpty())
                || !(claims.getClaim("boardId") instanceof String board && !board.isEmpty())) {
            throw new InvalidTokenException(TokenFault.MISSING_CLAIM);
        }
        if (claims.getClaim("jti") instanceof String id && !id.isEmpty()) {
            Duration remaining =
                    Duration.between(now, claims.getExpirationTime().toInstant());
            SignedTokens.require(spend(id, remaining), TokenFault.REPLAYED);
        }
        return new Grant(user, board, role);
    }

    /**
     * Marks the id as used, and returns false if it was already. If Redis does not answer, the token counts as unused,
     * so that an outage keeps nobody out. A deadline of its own would also skip the check on a node that is only busy.
     */
    private boolean spend(String id, Duration remaining) {
        long seconds =
                Math.max(0, remaining.plusMillis(999).toSeconds()) + SignedTokens.CLOCK_TOLERANCE.toSeconds() + 1;
        return redis.call(commands -> commands.set(
                        SPENT + id, "1".getBytes(UTF_8), SetArgs.Builder.nx().ex(seconds)))
                .thenApply("OK"::equals)
                .exceptionally(failure -> {
                    unchecked.next().log("A token was admitted without the check for reuse: Redis did not answer");
                    return true;
                })
                .join();
    }
}
