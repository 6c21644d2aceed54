package io.elysion.realtime.simulation;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.elysion.realtime.command.document.BoardPolicy;
import io.elysion.realtime.command.document.DocumentType;
import io.elysion.realtime.command.elysion.ElysionBoards;
import io.elysion.realtime.shared.board.SaveTiming;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class IdleRebuildTest extends Stepped {
    private SimulatedNode node;
    private SimulatedNode other;
    private Client leaver;

    /** Any board is large enough for a rebuild. */
    @Override
    DocumentType type() {
        return new ElysionBoards(
                new BoardPolicy(new SaveTiming(ofSeconds(2), ofSeconds(10)), ofSeconds(1), 8 << 20, 64 << 20, 1));
    }

    @BeforeEach
    void wearTheBoard() {
        node = startNode("node");
        other = startNode("other");
        leaver = join("leaver", node);
        leaver.overwrites = 1000;
        leaver.edit();
        converge();
    }

    @Test
    void aWornBoardIsRebuiltOnceEveryoneHasLeft() {
        leaver.disconnect();

        pass(ofMinutes(1));

        assertThat(world.judge.counts).containsEntry("rebuilds", 1L);
    }

    @Test
    void aRebuildThatALateHeartbeatHeldUpIsTriedAgain() {
        leaver.disconnect();

        inject(Fault.NODE_PAUSED, other, ofSeconds(10));
        pass(ofSeconds(10));
        assertThat(world.judge.counts).doesNotContainKey("rebuilds");

        assertThat(until(() -> world.judge.counts.containsKey("rebuilds"))).isLessThan(ofMinutes(1));
    }

    @Test
    void aRestartOfRedisHoldsUpRebuildsOnlyBrieflyEvenIfALeaseWasNotReleased() {
        inject(Fault.REDIS_DOWN, node, ofSeconds(40));
        leaver.disconnect();
        pass(ofSeconds(41));
        join("ann", other).disconnect();

        assertThat(until(() -> world.judge.counts.containsKey("rebuilds"))).isLessThan(ofMinutes(1));
    }

    @Test
    void aNodeThatIsCutOffHoldsUpRebuildsEvenIfRedisForgetsIt() {
        inject(Fault.NODE_CUT_FROM_REDIS, other, ofMinutes(10));
        Client ann = join("ann", other);
        inject(Fault.REDIS_RESTARTS_EMPTY, node, ofSeconds(1));
        pass(ofSeconds(30));
        leaver.disconnect();

        pass(ofMinutes(9));
        assertThat(world.judge.counts).doesNotContainKey("rebuilds");

        pass(ofMinutes(1));
        ann.disconnect();
        assertThat(until(() -> world.judge.counts.containsKey("rebuilds"))).isLessThan(ofMinutes(1));
    }

    @Test
    void aBoardThatANodeOpenedWithoutRedisIsNotRebuiltUnderIt() {
        inject(Fault.NODE_CUT_FROM_REDIS, other, ofMinutes(10));
        Client ann = join("ann", other);
        leaver.disconnect();

        pass(ofMinutes(1));

        assertThat(world.judge.counts).doesNotContainKey("rebuilds");
        int edit = ann.edit();
        until(() -> stored().contains(edit));
    }
}
