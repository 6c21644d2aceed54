package io.elysion.realtime.shared.redis;

import static org.assertj.core.api.Assertions.assertThat;

import io.elysion.realtime.shared.testing.TestRedis;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class HeldWritesTest {
    private final HeldWrites held = new HeldWrites();
    private final AtomicInteger writes = new AtomicInteger();
    private final Runnable flush = writes::incrementAndGet;

    @Test
    void heldCommandsShareOneWrite() {
        held.holdCommands();
        held.flushUnlessHolding(flush);
        held.flushUnlessHolding(flush);
        assertThat(writes).hasValue(0);

        held.sendHeldCommands();

        assertThat(writes).hasValue(1);
    }

    @Test
    void aThreadThatHoldsItsCommandsDelaysNoOther() throws InterruptedException {
        held.holdCommands();

        Thread.startVirtualThread(() -> held.flushUnlessHolding(flush)).join();

        assertThat(writes).hasValue(1);
    }

    @Test
    void aCommandThatIsLeftForTheNextWriteIsSentEvenIfNoOtherFollows() {
        try (TestRedis server = TestRedis.start();
                Redis redis = server.connect()) {
            CompletableFuture<String> answer = redis.withNextWrite(() -> redis.call(commands -> commands.ping()));

            assertThat(answer).succeedsWithin(Duration.ofSeconds(30)).isEqualTo("PONG");
        }
    }
}
