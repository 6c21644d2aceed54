package io.elysion.realtime.command.codesync;

import static org.assertj.core.api.Assertions.assertThat;

import io.elysion.realtime.command.session.Verdict;
import io.elysion.realtime.shared.wire.Frames;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TrafficTest {
    private static final RoomLimits DEFAULTS = new RoomLimits(5, 50, 1 << 20, 5 << 20, 60, 1 << 20);
    private static final byte[] KEYSTROKE = Frames.update(new byte[24]);
    private static final byte[] CURSOR = Frames.awareness(new byte[400]);
    private static final Verdict OVER_RATE = new Verdict.Close(CodeSyncClose.RATE_LIMIT);
    private static final Verdict TOO_LARGE = new Verdict.Close(CodeSyncClose.TOO_LARGE);

    private long nanos;
    private final Traffic traffic = new Traffic(DEFAULTS, () -> nanos);

    @Test
    void aFullRoomInWhichEveryoneHoldsAKeyDownTripsNothing() {
        for (int keystroke = 0; keystroke < 30 * 60; keystroke++) {
            nanos += Duration.ofSeconds(1).dividedBy(30).toNanos();
            assertThat(receive(1, KEYSTROKE)).containsOnly(Verdict.ACCEPT);
            assertThat(receive(50, CURSOR)).containsOnly(Verdict.ACCEPT);
        }
    }

    @Test
    void tenSecondsOfMessagesMayComeAtOnceAndNoMore() {
        nanos += Duration.ofHours(1).toNanos();

        assertThat(receive(600, KEYSTROKE)).containsOnly(Verdict.ACCEPT);
        assertThat(traffic.received(KEYSTROKE)).isEqualTo(OVER_RATE);
    }

    @Test
    void bytesHaveARateOfTheirOwn() {
        assertThat(receive(12, Frames.update(new byte[1_000_000]))).containsExactly(Verdict.ACCEPT, OVER_RATE);
    }

    @Test
    void aFloodOfAwarenessIsDroppedAndLeavesEditsAlone() {
        assertThat(receive(40_000, CURSOR)).containsExactly(Verdict.ACCEPT, Verdict.DROP);
        assertThat(traffic.received(KEYSTROKE)).isEqualTo(Verdict.ACCEPT);
    }

    @Test
    void onlyASyncReplyThatWasAskedForMayPassThePayloadLimit() {
        byte[] backlog = new byte[3 << 20];
        traffic.sent(Frames.syncStep1(new byte[1]));

        assertThat(traffic.received(Frames.update(backlog))).isEqualTo(TOO_LARGE);
        assertThat(traffic.received(Frames.syncStep2(backlog))).isEqualTo(Verdict.ACCEPT);
        assertThat(traffic.received(Frames.syncStep2(backlog))).isEqualTo(TOO_LARGE);
    }

    private List<Verdict> receive(int times, byte[] message) {
        return Stream.generate(() -> traffic.received(message))
                .limit(times)
                .distinct()
                .toList();
    }
}
