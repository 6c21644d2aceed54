package io.elysion.realtime.shared.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.elysion.realtime.shared.log.RedisUnavailableException;
import io.elysion.realtime.shared.runtime.Futures;
import io.elysion.realtime.shared.testing.TestRedis;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StarvedNodeTest {
    /** Longer than Redis may be silent, and the grace time after that. */
    private static final Duration STARVATION = Duration.ofMillis(3500);

    @Test
    void aNodeThatCannotReadItsAnswersNeitherDropsItsConnectionNorBlamesRedis() {
        try (TestRedis server = TestRedis.start();
                Redis redis = server.connect();
                Redis other = server.connect()) {
            long connection = redis.call(commands -> commands.clientId()).join();
            CompletableFuture<Boolean> isStarved = new CompletableFuture<>();
            CompletableFuture<Boolean> mayRun = new CompletableFuture<>();
            // What follows an answer runs on the thread that reads the connection, and here keeps it from running.
            var unused = redis.call(commands -> commands.blpop(0, "begin")).thenRun(() -> {
                isStarved.complete(true);
                mayRun.join();
            });
            other.call(commands -> commands.lpush("begin", new byte[0])).join();
            isStarved.join();

            CompletableFuture<String> last;
            try {
                last = IntStream.range(0, Redis.MAX_UNANSWERED_COMMANDS)
                        .mapToObj(n -> redis.call(commands -> commands.ping()))
                        .toList()
                        .getLast();
                assertThatThrownBy(() -> Futures.await(redis.call(commands -> commands.ping())))
                        .isInstanceOfSatisfying(
                                RedisUnavailableException.class,
                                failure -> assertThat(failure.isLocal()).isTrue());
                await().during(STARVATION).until(() -> !redis.isDown() && !last.isDone());
            } finally {
                mayRun.complete(true);
            }

            assertThat(last.join()).isEqualTo("PONG");
            assertThat(redis.call(commands -> commands.clientId()).join()).isEqualTo(connection);
        }
    }
}
