package io.elysion.realtime.shared.crdt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.elysion.realtime.shared.crdt.content.Content;
import io.elysion.realtime.shared.crdt.content.SharedMap;
import io.elysion.realtime.shared.crdt.content.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Random sessions of real Yjs clients, with Yjs as the judge. {@code -Delysion.seeds=N} tries more of them. */
class DifferentialTest {

    static IntStream seeds() {
        return IntStream.rangeClosed(1, Integer.getInteger("elysion.seeds", 60));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void theStateTheReplayedChangesAndADiffAllMeanWhatYjsWrote(int seed) {
        List<Update> log = Yjs.log(seed);
        JsonNode expected = Yjs.view("structure", log);
        List<Update> early = log.subList(0, log.size() / 2);
        try (Replica replica = new Replica()) {
            List<Update> changes =
                    log.stream().map(replica::merge).filter(Objects::nonNull).toList();
            Update diff =
                    replica.diff(StateVector.scan(Yjs.view("stateVector", early).binaryValue()));

            assertThat(Yjs.view("structure", List.of(replica.state()))).isEqualTo(expected);
            assertThat(Yjs.view("structure", changes)).isEqualTo(expected);
            assertThat(Yjs.view(
                            "structure",
                            Stream.concat(early.stream(), Stream.of(diff)).toList()))
                    .isEqualTo(expected);
            assertThat(replica.stateVector().bytes())
                    .isEqualTo(Yjs.view("stateVector", log).binaryValue());
            try (Replica loaded = Replica.load(replica.state());
                    Replica follower = new Replica()) {
                changes.forEach(follower::merge);
                assertThat(loaded.content()).isEqualTo(replica.content()).isEqualTo(follower.content());
                assertThat(log)
                        .allSatisfy(update -> assertThat(loaded.inspect(update)).isEqualTo(new Unchanged()));
            }
        }
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void mergedOverlappingAndLateUpdatesEndAsInYjs(int seed) {
        JsonNode history = Yjs.ask("history", seed);
        Deque<Update> waiting = new ArrayDeque<>(Yjs.updates(history.get("jumble")));
        List<Update> accepted = new ArrayList<>();
        List<Update> changes = new ArrayList<>();
        try (Replica replica = new Replica()) {
            for (int tries = 3 * waiting.size(); tries > 0 && !waiting.isEmpty(); tries--) {
                Update update = waiting.remove();
                switch (replica.inspect(update)) {
                    case Change change -> {
                        accepted.add(update);
                        changes.add(replica.apply(change));
                    }
                    case Incomplete incomplete -> waiting.add(update);
                    case Unchanged unchanged -> {}
                    case Invalid invalid -> throw new AssertionError(invalid.reason());
                }
            }
            JsonNode expected = Yjs.view("structure", accepted);
            assertThat(waiting).isEmpty();
            assertThat(Yjs.view("structure", List.of(replica.state()))).isEqualTo(expected);
            assertThat(Yjs.view("structure", changes)).isEqualTo(expected);
            assertThat(replica.stateVector().bytes())
                    .isEqualTo(Yjs.view("stateVector", Yjs.updates(history.get("log")))
                            .binaryValue());
        }
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void theOutlinePlacesEveryWriteAndDeletionWhereYjsDoes(int seed) {
        List<Update> log = Yjs.log(seed);
        Iterator<JsonNode> effects = Yjs.view("effects", log).iterator();
        try (Replica replica = new Replica()) {
            for (Update update : log) {
                List<String> writes = new ArrayList<>();
                List<String> deletions = new ArrayList<>();
                if (replica.inspect(update) instanceof Change change) {
                    replica.apply(change);
                    change.writes().forEach(w -> describe(w.client(), w.clock(), w.length(), w.place(), writes));
                    change.deletions().forEach(d -> describe(d.client(), d.clock(), d.length(), d.place(), deletions));
                }
                JsonNode expected = effects.next();
                assertThat(writes).containsExactlyInAnyOrderElementsOf(strings(expected.get("writes")));
                assertThat(deletions).containsExactlyInAnyOrderElementsOf(strings(expected.get("deletions")));
            }
        }
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void contentIsWhatYjsReadersShow(int seed) {
        List<Update> log = Yjs.log(seed);
        try (Replica replica = new Replica()) {
            for (Update update : log) {
                replica.merge(update);
                assertThat(replica.textBytesAtMost("text"))
                        .isGreaterThanOrEqualTo(replica.text("text").getBytes(UTF_8).length);
            }
            assertThat(ContentView.of(replica.content())).isEqualTo(Yjs.view("content", log));
        }
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void aRebuiltCopyHasTheSameContentAndJsonUnderOneClient(int seed) {
        List<Update> log = Yjs.log(seed);
        try (Replica replica = new Replica()) {
            log.forEach(replica::merge);
            Update rebuilt = replica.rebuilt("meta", "generation", "second", new Random(1))
                    .orElseThrow();
            Map<String, Content> expected = new HashMap<>(replica.content());
            expected.put("meta", new SharedMap(Map.of("generation", Value.of("second"))));

            assertThat(rebuilt.clients())
                    .hasSize(1)
                    .doesNotContainAnyElementsOf(replica.stateVector().clients());
            assertThat(Yjs.view("content", List.of(rebuilt))).isEqualTo(ContentView.of(expected));
            JsonNode printed = JsonMapper.shared()
                    .readTree(new SharedMap(expected).toJson().toString());
            assertThat(printed).isEqualTo(Yjs.view("json", List.of(rebuilt)));
            try (Replica copy = Replica.load(rebuilt)) {
                assertThat(copy.content()).isEqualTo(expected);
            }
        }
    }

    private static void describe(long client, int clock, int length, Place place, List<String> into) {
        IntStream.range(clock, clock + length).forEach(each -> into.add(client + ":" + each + " " + place));
    }

    private static List<String> strings(JsonNode array) {
        return array.valueStream().map(JsonNode::stringValue).toList();
    }
}
