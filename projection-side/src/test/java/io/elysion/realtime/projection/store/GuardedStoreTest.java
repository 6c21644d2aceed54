package io.elysion.realtime.projection.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.elysion.ElysionLayout;
import io.elysion.realtime.shared.limit.SizeCheck;
import io.elysion.realtime.shared.port.StoreException;
import io.elysion.realtime.shared.runtime.ThreadScheduler;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class GuardedStoreTest {
    private final AtomicInteger calls = new AtomicInteger();
    private volatile Predicate<BoardId> fails = board -> true;

    private final GuardedStore store =
            new GuardedStore(new FailingStore(), new ThreadScheduler(), new SimpleMeterRegistry());

    @Test
    void aStoreThatFailsForEveryBoardIsSparedAndThenUsedAgain() {
        IntStream.range(0, 10).forEach(this::loads);

        assertThat(loads(10)).isFalse();
        assertThat(calls).hasValue(10);

        fails = board -> false;
        await().atMost(Duration.ofSeconds(30)).until(() -> loads(0));
        assertThat(IntStream.range(0, 100)).allMatch(this::loads);
    }

    @Test
    void oneBoardThatAlwaysFailsDoesNotKeepOthersFromTheStore() {
        fails = board -> board.name().equals("0");

        IntStream.range(0, 100).forEach(attempt -> loads(0));

        assertThat(loads(1)).isTrue();
    }

    private boolean loads(int board) {
        try {
            return store.load(new BoardId(ElysionLayout.NAMESPACE, String.valueOf(board)), null)
                    .isEmpty();
        } catch (StoreException e) {
            return false;
        }
    }

    private final class FailingStore implements DocumentStore {
        @Override
        public Optional<StoredDocument> load(BoardId board, @Nullable String requestId, SizeCheck size) {
            calls.incrementAndGet();
            if (fails.test(board)) {
                throw new StoreException("Failed");
            }
            return Optional.empty();
        }

        @Override
        public SaveResult save(BoardId board, Save save) {
            throw new StoreException("Failed");
        }

        @Override
        public String identity() {
            return "a failing store";
        }
    }
}
