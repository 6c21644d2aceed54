package io.elysion.realtime.command.socket;

import static org.assertj.core.api.Assertions.assertThat;

import io.elysion.realtime.command.session.CloseCause;
import io.elysion.realtime.command.session.Session;
import io.elysion.realtime.shared.limit.Buffers;
import io.elysion.realtime.shared.limit.LimitHits;
import io.elysion.realtime.shared.limit.MemoryBudget;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.junit.jupiter.api.Test;

class InboxTest {
    private static final int KIB = 1024;

    private final Buffers budget = MemoryBudget.unlimited().buffers(256 * KIB);
    private final Inbox inbox = new Inbox(
            () -> {},
            budget,
            new ReadRate(new SocketLimits(1, 1_000_000, 1L << 40), () -> 0, new LimitHits(new SimpleMeterRegistry())),
            1024 * KIB);
    private final Deque<Runnable> unhandled = new ArrayDeque<>();
    private final Session session = new Session() {
        @Override
        public void receive(byte[] message, Runnable handled) {
            unhandled.add(handled);
        }

        @Override
        public void leave() {}
    };

    @Test
    void readingPausesAtAFullWindowAndGoesOnWhenAMessageIsHandled() {
        inbox.admit(session);
        assertThat(feedUntilPaused(1, true)).isEqualTo(Inbox.WINDOW_MESSAGES);

        unhandled.remove().run();
        assertThat(feedUntilPaused(1, true)).isOne();
    }

    @Test
    void aSocketThatIsNotAdmittedHoldsLittleAndARefusalFreesIt() {
        inbox.readNext();
        assertThat(feedUntilPaused(KIB, true)).isEqualTo(64);

        inbox.refuse();
        assertThat(inbox.isPaused()).isFalse();
        assertThat(budget.take(256 * KIB)).isTrue();
    }

    @Test
    void aSpentBudgetSlowsSmallMessagesDown() {
        inbox.admit(session);
        assertThat(feedUntilPaused(16 * KIB, true)).isEqualTo(16);
    }

    @Test
    void aLargeMessageBeyondTheBudgetIsTurnedAwayAndItsShareReturns() {
        inbox.admit(session);
        assertThat(inbox.add(ByteBuffer.allocate(200 * KIB), false)).isNull();
        assertThat(inbox.add(ByteBuffer.allocate(200 * KIB), false)).isEqualTo(CloseCause.BUSY);

        inbox.end();
        assertThat(budget.take(256 * KIB)).isTrue();
        assertThat(budget.take(1)).isFalse();
    }

    @Test
    void aHalfSentMessageHasStalledOnlyIfItBarelyGrewWhileWeWereReading() {
        inbox.readNext();
        feedUntilPaused(KIB, false);
        assertThat(List.of(inbox.hasStalled(), inbox.hasStalled())).containsOnly(false);

        inbox.admit(session);
        assertThat(inbox.hasStalled()).isFalse();
        inbox.add(ByteBuffer.allocate(64 * KIB), false);
        assertThat(inbox.hasStalled()).isFalse();
        inbox.add(ByteBuffer.allocate(1), false);
        assertThat(inbox.hasStalled()).isTrue();
    }

    private int feedUntilPaused(int bytes, boolean last) {
        int pieces = 0;
        for (; !inbox.isPaused(); pieces++) {
            assertThat(inbox.add(ByteBuffer.allocate(bytes), last)).isNull();
            inbox.readNext();
        }
        return pieces;
    }
}
