package io.elysion.realtime.shared.crdt;

import static io.elysion.realtime.shared.crdt.Handmade.IN_ROOT;
import static io.elysion.realtime.shared.crdt.Handmade.LEFT;
import static io.elysion.realtime.shared.crdt.Handmade.NO_DELETIONS;
import static io.elysion.realtime.shared.crdt.Handmade.SKIP;
import static io.elysion.realtime.shared.crdt.Handmade.STRING;
import static io.elysion.realtime.shared.crdt.Handmade.update;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

class PendingDataTest {

    @Test
    void structsBehindAGapAreLeftOutWithAllThatBuildsOnThem() {
        Update state = update(
                3,
                List.of(1, 3L, 0L, LEFT | STRING, 1L, 4L, "?"),
                List.of(1, 2L, 0L, LEFT | STRING, 1L, 1L, "c"),
                List.of(3, 1L, 0L, STRING, IN_ROOT, "text", "ab", SKIP, 2L, LEFT | STRING, 1L, 3L, "!"),
                NO_DELETIONS);

        assertThatThrownBy(() -> Replica.load(state)).isInstanceOf(UnmergeableException.class);
        assertThat(textOf(state)).isEqualTo("abc");
    }

    @Test
    void deletionsOfWhatIsMissingAreLeftOut() {
        Update state = update(
                1,
                List.of(1, 1L, 0L, STRING, IN_ROOT, "text", "ab"),
                2,
                List.of(1L, 1, 1L, 5L),
                List.of(9L, 1, 0L, 1L));

        assertThat(textOf(state)).isEqualTo("a");
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("io.elysion.realtime.shared.crdt.DifferentialTest#seeds")
    void ofASyncReplyWithPendingDataAllIsTakenThatYjsWouldShow(int seed) {
        List<Update> log = Yjs.log(seed);
        Random random = new Random(seed);
        List<Update> early = log.subList(0, random.nextInt(log.size()));
        List<Update> patchy =
                log.stream().filter(update -> random.nextInt(8) > 0).toList();
        JsonNode answer = Yjs.ask(
                "syncReply",
                Map.of(
                        "server", early.stream().map(Update::bytes).toList(),
                        "client", patchy.stream().map(Update::bytes).toList()));
        try (Replica replica = new Replica()) {
            early.forEach(replica::merge);

            replica.merge(Update.scan(
                    replica.completePartOf(Update.scan(answer.get("reply").binaryValue()))
                            .bytes()));

            assertThat(replica.stateVector().bytes())
                    .isEqualTo(answer.get("stateVector").binaryValue());
            assertThat(Yjs.view("structure", List.of(replica.state()))).isEqualTo(answer.get("structure"));
        }
    }

    private static String textOf(Update state) {
        try (Replica replica = Replica.load(PendingData.leftOutOf(state))) {
            return replica.text("text");
        }
    }
}
