package io.elysion.realtime.shared.elysion;

import com.nimbusds.jwt.JWTClaimsSet;
import io.elysion.realtime.shared.backend.BackendHttp;
import io.elysion.realtime.shared.backend.BackendRequest;
import io.elysion.realtime.shared.backend.BackendResponse;
import io.elysion.realtime.shared.token.SignedTokens;
import java.net.URI;
import java.time.Duration;
import java.time.InstantSource;

/** Calls Elysion's business backend, with a fresh service token each time. Thread-safe. */
public final class BackendClient implements AutoCloseable {
    private static final Duration TOKEN_LIFETIME = Duration.ofSeconds(60);

    private final SignedTokens tokens;
    private final InstantSource clock;
    private final BackendHttp http;

    /**
     * @param baseUrl may have a path; its credentials, query and trailing slashes are dropped
     * @param secret shared with the backend, at least 32 bytes
     */
    public BackendClient(URI baseUrl, String secret, InstantSource clock) {
        this.tokens = new SignedTokens(secret, "elysion-realtime", "elysion-backend-internal");
        this.clock = clock;
        this.http = new BackendHttp(baseUrl);
    }

    /** Holds no secret. */
    public String baseUrl() {
        return http.baseUrl();
    }

    /**
     * Blocks until the whole answer is here.
     *
     * @throws BackendException if it is late, too long or cut off, or the backend cannot be reached
     */
    public BackendResponse send(BackendRequest request) {
        String token = tokens.sign(new JWTClaimsSet.Builder(), clock.instant(), TOKEN_LIFETIME);
        return http.send(request.header("Authorization", "Bearer " + token));
    }

    /** Fails the calls that are under way. */
    @Override
    public void close() {
        http.close();
    }
}
