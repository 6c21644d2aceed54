package io.elysion.realtime.simulation;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.elysion.realtime.command.document.BoardPolicy;
import io.elysion.realtime.command.document.DocumentType;
import io.elysion.realtime.command.elysion.ElysionBoards;
import io.elysion.realtime.shared.board.SaveTiming;
import io.micrometer.core.instrument.Gauge;
import org.junit.jupiter.api.Test;

class FullLogTest extends Stepped {
    private static final int LIMIT = 10_000;

    @Override
    DocumentType type() {
        return new ElysionBoards(
                new BoardPolicy(new SaveTiming(ofSeconds(2), ofSeconds(10)), ofSeconds(30), 8 << 20, LIMIT, 1 << 20));
    }

    @Test
    void aLogThatIsNearlyFullShowsUntilItIsSavedAndStartsNoRebuild() {
        SimulatedNode node = startNode("node");
        Gauge near = node.run
                .metrics
                .get("elysion.realtime.boards.near.limit")
                .tag("limit", "unsaved_log")
                .gauge();
        Client ann = join("ann", node);
        ann.overwrites = 20;
        inject(Fault.STORE_FAILING, node, ofSeconds(30));

        repeat(ofMillis(50), () -> world.redis.log.of(board).bytes < LIMIT * 0.91, ann::edit);

        until(() -> near.value() == 1);
        until(() -> near.value() == 0);
        assertThat(world.judge.counts).doesNotContainKey("pauses");
    }
}
