package io.elysion.realtime.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.elysion.realtime.command.elysion.SimulatedEditors;
import io.elysion.realtime.command.session.BoardView;
import io.elysion.realtime.command.session.CloseCause;
import io.elysion.realtime.command.session.CloseReason;
import io.elysion.realtime.command.session.Session;
import io.elysion.realtime.command.session.SessionPolicy;
import io.elysion.realtime.command.session.Socket;
import io.elysion.realtime.command.session.Submission;
import io.elysion.realtime.command.session.Verdict;
import io.elysion.realtime.shared.board.Author;
import io.elysion.realtime.shared.crdt.StateVector;
import io.elysion.realtime.shared.wire.Frames;
import io.elysion.realtime.shared.wire.Message;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ThrottlingTest extends Stepped {
    private static final Duration COST_OF_AN_ANSWER = Duration.ofMillis(100);

    private int answers;
    private boolean isClosed;

    @Test
    void aSocketThatKeepsAskingForMuchWorkIsSlowedDownAndNotClosed() {
        SimulatedNode node = startNode("node");
        Session session =
                node.run.boards.handle(world.type, board.name()).join(new CostlyReader(), new CountingSocket());

        for (int n = 0; n < 100; n++) {
            session.receive(Frames.syncStep1(StateVector.EMPTY.bytes()), () -> {});
        }

        // It may use half of the board's thread, after a first burst.
        assertThat(until(() -> answers == 100)).isGreaterThan(COST_OF_AN_ANSWER.multipliedBy(150));
        assertThat(node.run
                        .metrics
                        .get("elysion.realtime.limit.hits")
                        .tag("limit", "socket_time")
                        .counter()
                        .count())
                .isPositive();
        assertThat(isClosed).isFalse();
    }

    private final class CostlyReader implements SessionPolicy {
        private final SessionPolicy editor = SimulatedEditors.policyOf(board.name(), "ann", null);

        @Override
        public CloseReason refusalToSync(StateVector held, BoardView view) {
            world.loop.spend(COST_OF_AN_ANSWER);
            return null;
        }

        @Override
        public Author author() {
            return editor.author();
        }

        @Override
        public boolean mayEdit() {
            return false;
        }

        @Override
        public Verdict judge(Submission submission, BoardView view) {
            return Verdict.DROP;
        }

        @Override
        public CloseReason closeFor(CloseCause cause) {
            return editor.closeFor(cause);
        }
    }

    private final class CountingSocket implements Socket {
        @Override
        public void send(byte[] frame) {
            answers += Frames.parse(frame) instanceof Message.Edit ? 1 : 0;
        }

        @Override
        public void flush() {}

        @Override
        public void close(CloseReason reason) {
            isClosed = true;
        }
    }
}
