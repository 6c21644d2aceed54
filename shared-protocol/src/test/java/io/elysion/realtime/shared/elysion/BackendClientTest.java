package io.elysion.realtime.shared.elysion;

import static io.elysion.realtime.shared.testing.LoopbackServer.reply;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.nimbusds.jose.crypto.MACVerifier;
import com.nimbusds.jwt.SignedJWT;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import io.elysion.realtime.shared.backend.BackendException;
import io.elysion.realtime.shared.backend.BackendRequest;
import io.elysion.realtime.shared.testing.LoopbackServer;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class BackendClientTest {
    private static final String SECRET = "a secret that is long enough for HS256";

    private final List<HttpExchange> calls = new CopyOnWriteArrayList<>();
    private volatile HttpHandler answer = call -> reply(call, 204, new byte[0]);
    private Instant now = Instant.ofEpochSecond(1_000);

    @AutoClose
    private final LoopbackServer server = new LoopbackServer(call -> {
        calls.add(call);
        answer.handle(call);
    });

    @AutoClose
    private final BackendClient client = new BackendClient(server.url().resolve("/api/"), SECRET, () -> now);

    @Test
    void eachCallCarriesAFreshServiceToken() throws Exception {
        client.send(BackendRequest.get("a"));
        now = Instant.ofEpochSecond(2_000);
        client.send(BackendRequest.get("a"));

        SignedJWT token = SignedJWT.parse(lastHeader("Authorization").substring("Bearer ".length()));
        assertThat(token.verify(new MACVerifier(SECRET))).isTrue();
        assertThat(token.getPayload().toJSONObject())
                .isEqualTo(Map.of(
                        "iss", "elysion-realtime", "aud", "elysion-backend-internal", "iat", 2_000L, "exp", 2_060L));
    }

    @Test
    void textStaysInsideItsSegmentOrQueryValue() {
        client.send(BackendRequest.get(".", "..", "../a b+c", "é?#%\n").query("sub", "a&b=c d"));

        assertThat(calls.getLast().getRequestURI())
                .hasToString("/api/%2E/%2E%2E/..%2Fa%20b%2Bc/%C3%A9%3F%23%25%0A?sub=a%26b%3Dc%20d");
    }

    @Test
    void aRequestIdIsPassedOnUnlessItIsMalformed() {
        client.send(BackendRequest.get("a").requestId("request-1"));
        assertThat(lastHeader("X-Request-Id")).isEqualTo("request-1");

        client.send(BackendRequest.get("a").requestId("request\r\nX-Other: 1"));
        assertThat(lastHeader("X-Request-Id")).matches("[0-9a-f-]{36}");
    }

    @Test
    void anIdleConnectionKeepsNeitherDocumentInMemory() {
        answer = call -> reply(call, 200, call.getRequestBody().readAllBytes());
        List<WeakReference<byte[]>> documents = echo(new byte[1 << 20]);

        await().until(() -> {
            System.gc();
            return documents.stream().allMatch(document -> document.get() == null);
        });
    }

    private List<WeakReference<byte[]>> echo(byte[] sent) {
        new Random(1).nextBytes(sent);
        byte[] received = client.send(BackendRequest.put(sent, "a")).body();
        assertThat(Arrays.equals(received, sent)).isTrue();
        assertThat(lastHeader("Content-Length")).isEqualTo("1048576");
        return List.of(new WeakReference<>(sent), new WeakReference<>(received));
    }

    @Test
    void aRedirectIsNotFollowed() {
        answer = call -> {
            call.getResponseHeaders().set("Location", "/elsewhere");
            reply(call, 307, new byte[0]);
        };

        assertThat(client.send(BackendRequest.get("a")).status()).isEqualTo(307);
        assertThat(calls).hasSize(1);
    }

    @Test
    void theDeadlineCoversABodyThatNeverEnds() {
        answer = call -> {
            call.sendResponseHeaders(200, 100);
            call.getResponseBody().write(1);
            call.getResponseBody().flush();
        };

        assertThatThrownBy(() -> client.send(BackendRequest.get("a").timeout(Duration.ofMillis(500))))
                .isInstanceOf(BackendException.class)
                .hasMessage("no complete answer within 500 ms");
    }

    @Test
    void aBodyMayReachItsBoundButNotPassIt() {
        answer = call -> reply(call, 200, new byte[100_000]);

        assertThat(client.send(BackendRequest.get("a").maxResponseBytes(100_000))
                        .body())
                .hasSize(100_000);
        assertThatThrownBy(() -> client.send(BackendRequest.get("a").maxResponseBytes(99_999)))
                .hasMessage("the answer is over 99999 bytes");
    }

    @Test
    void anEndlessBodyIsHungUpOn() {
        AtomicBoolean hungUp = new AtomicBoolean();
        answer = call -> {
            call.sendResponseHeaders(200, 0);
            try {
                while (true) {
                    call.getResponseBody().write(new byte[8192]);
                }
            } catch (IOException e) {
                hungUp.set(true);
            }
        };

        assertThatThrownBy(() -> client.send(BackendRequest.get("a").maxResponseBytes(10)))
                .hasMessage("the answer is over 10 bytes");
        await().atMost(Duration.ofSeconds(30)).untilTrue(hungUp);
    }

    @Test
    void aBodyThatIsCutOffIsNoAnswer() {
        answer = call -> {
            call.sendResponseHeaders(200, 100);
            call.getResponseBody().write(1);
            call.getResponseBody().flush();
            throw new IOException("Makes the server hang up");
        };

        assertThatThrownBy(() -> client.send(BackendRequest.get("a"))).hasMessageStartingWith("the call broke off");
    }

    @Test
    void theBaseUrlShowsNoCredentials() {
        URI url = URI.create("http://me:hunter2@" + server.url().getAuthority() + "/api//?key=hunter2");
        try (BackendClient other = new BackendClient(url, SECRET, () -> now)) {
            assertThat(other.baseUrl()).isEqualTo(server.url() + "/api");
        }
    }

    private String lastHeader(String name) {
        return calls.getLast().getRequestHeaders().getFirst(name);
    }
}
