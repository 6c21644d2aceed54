package io.elysion.realtime.command.token;

import static org.assertj.core.api.Assertions.assertThat;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSObject;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.crypto.MACSigner;
import io.elysion.realtime.command.elysion.BackendTokens;
import io.elysion.realtime.shared.redis.Redis;
import io.elysion.realtime.shared.testing.TestRedis;
import io.elysion.realtime.shared.token.InvalidTokenException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

class TokensTest {
    private static final String SECRET = "s".repeat(64);
    private static final InstantSource CLOCK = InstantSource.fixed(Instant.ofEpochSecond(1000));
    private static final String BOARD_CLAIMS =
            "{'iss': 'elysion-bff', 'aud': 'elysion-realtime', 'exp': 1060, 'sub': 'ann', 'boardId': 'b', 'role': 'viewer'}";
    private static final String BACKEND_CLAIMS =
            "{'iss': 'elysion-business-backend', 'aud': 'elysion-realtime', 'iat': 1000, 'nbf': 1000, 'exp': 1060}";

    @AutoClose
    private static final TestRedis SERVER = TestRedis.start();

    @AutoClose
    private static final Redis REDIS = SERVER.connect();

    private final BoardTokens tokens = new BoardTokens(SECRET, REDIS, CLOCK);

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {}                                   | valid
            {'exp': 996}                         | valid
            {'exp': 999999999999}                | valid
            {'aud': ['x', 'elysion-realtime']}   | valid
            {'jti': 5}                           | valid
            {'jti': ''}                          | valid
            {'exp': 995}                         | expired
            {'exp': null}                        | missing_claim
            {'exp': 'never'}                     | malformed
            {'nbf': 1006}                        | invalid
            {'iss': 'elysion-business-backend'}  | wrong_issuer
            {'aud': 'elysion-backend-internal'}  | wrong_audience
            {'aud': null}                        | missing_claim
            {'sub': ''}                          | missing_claim
            {'sub': 5}                           | missing_claim
            {'boardId': ['b']}                   | missing_claim
            {'role': 'Viewer'}                   | missing_claim
            """)
    void aBoardTokenWithoutAnIdIsJudgedByItsClaimsEveryTime(String claims, String expected) {
        String token = sign(BOARD_CLAIMS, claims, SECRET, JWSAlgorithm.HS256);
        assertThat(List.of(redeem(token), redeem(token))).containsOnly(expected);
    }

    @Test
    void aTokenMustBeSignedWithOurKeyAndAlgorithm() {
        assertThat(redeem(null)).isEqualTo("missing");
        assertThat(redeem("")).isEqualTo("missing");
        assertThat(redeem("a.b.c")).isEqualTo("malformed");
        assertThat(redeem("bnVsbA.e30.eA")).isEqualTo("malformed");
        assertThat(redeem("eyJhbGciOiJub25lIn0.e30.")).isEqualTo("wrong_algorithm");
        assertThat(redeem(sign(BOARD_CLAIMS, "{}", SECRET, JWSAlgorithm.HS512))).isEqualTo("wrong_algorithm");
        assertThat(redeem(sign(BOARD_CLAIMS, "{}", "t".repeat(64), JWSAlgorithm.HS256)))
                .isEqualTo("invalid_signature");
    }

    @Test
    void aTokenWithAnIdWorksOnceAndIsRememberedUntilItHasExpired() throws InvalidTokenException {
        String token = sign(BOARD_CLAIMS, "{'jti': 'once'}", SECRET, JWSAlgorithm.HS256);
        assertThat(tokens.redeem(token)).isEqualTo(new Grant("ann", "b", Role.VIEWER));
        assertThat(redeem(token)).isEqualTo("replayed");
        assertThat(REDIS.call(commands -> commands.ttl("elysion:wsjti:once")).join())
                .isBetween(30L, 66L);
    }

    @Test
    void aFrozenRedisKeepsNobodyOut() throws InvalidTokenException {
        String token = sign(BOARD_CLAIMS, "{'jti': 'frozen'}", SECRET, JWSAlgorithm.HS256);
        try (TestRedis ownServer = TestRedis.start();
                Redis frozen = ownServer.connect()) {
            frozen.call(commands -> commands.clientPause(600_000)).join();
            assertThat(new BoardTokens(SECRET, frozen, CLOCK).redeem(token).user())
                    .isEqualTo("ann");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {}                          | valid
            {'exp': 1061}               | invalid
            {'iat': 5000, 'exp': 5060}  | invalid
            {'iat': null}               | missing_claim
            {'iat': 930, 'exp': 990}    | expired
            {'iss': 'elysion-bff'}      | wrong_issuer
            """)
    void theBackendsTokenLivesAMinuteAtMost(String claims, String expected) {
        String outcome = "valid";
        try {
            new BackendTokens(SECRET, CLOCK)
                    .verify(Bearer.tokenOf("bearer " + sign(BACKEND_CLAIMS, claims, SECRET, JWSAlgorithm.HS256)));
        } catch (InvalidTokenException e) {
            outcome = e.fault().label();
        }
        assertThat(outcome).isEqualTo(expected);
    }

    private String redeem(String token) {
        try {
            tokens.redeem(token);
            return "valid";
        } catch (InvalidTokenException e) {
            return e.fault().label();
        }
    }

    private static String sign(String usual, String changes, String secret, JWSAlgorithm algorithm) {
        JWSObject token = new JWSObject(
                new JWSHeader(algorithm),
                new Payload(json(usual).setAll(json(changes)).toString()));
        try {
            token.sign(new MACSigner(secret));
        } catch (JOSEException e) {
            throw new AssertionError(e);
        }
        return token.serialize();
    }

    private static ObjectNode json(String text) {
        return (ObjectNode) JsonMapper.shared().readTree(text.replace('\'', '"'));
    }
}
